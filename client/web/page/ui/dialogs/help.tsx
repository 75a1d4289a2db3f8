import { SHORTCUTS } from "../shortcuts.js";
import { Dialog } from "./dialog.js";

export function Help() {
  return (
    <Dialog title="Building a playlist">
      <ol>
        <li>Choose a clip in the library. It plays in the preview, and the show goes on.</li>
        <li>Drag the ends of the bar below it to mark a range, and add that to the selected character.</li>
        <li>On the timeline, drag a cut to reorder it or its ends to trim it. Each edit is live at once.</li>
      </ol>
      <p>
        On the stage, drag a figure to place it, or its ring to turn it. If the stage file has a gait, the buttons there
        send it walking. More, over the timeline, has cues, layers, recording and saved playlists.
      </p>
      <p>Drag a view to turn it, and scroll or pinch to zoom. The keys act on the view that you used last.</p>
      <div class="keys">
        {Object.entries(SHORTCUTS).map(([group, shortcuts]) => (
          <section>
            <h3>{group}</h3>
            {shortcuts.map(({ keys, shown, does }) => (
              <p>
                <span>{does}</span>
                {(shown ? [shown] : keys).map((key) => (
                  <kbd>{key}</kbd>
                ))}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
