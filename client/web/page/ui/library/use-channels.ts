import type { Track } from "mocapd";
import { useEffect, useState } from "preact/hooks";
import type { LoadedClip } from "../../state/preview.js";
import { reasonOf } from "../../state/reasons.js";
import { useApp } from "../hooks.js";

/** A clip's frames as channels. It gives neither until they have come. */
export function useChannels(clip: LoadedClip): { track?: Track; error?: string } {
  const connected = useApp().session.connected.value;
  const [loaded, setLoaded] = useState<{ clip: LoadedClip; track?: Track; error?: string }>();
  useEffect(() => {
    let current = true;
    clip.channels().then(
      (track) => current && setLoaded({ clip, track }),
      (error) => current && setLoaded({ clip, error: reasonOf(error) }),
    );
    return () => void (current = false);
  }, [clip, connected]);
  return loaded?.clip === clip ? loaded : {};
}
