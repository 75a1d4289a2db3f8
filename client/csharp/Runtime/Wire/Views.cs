using System.Collections.Generic;
using System.Linq;

namespace Mocapd.Wire {
  /// <summary>The latest description of each character on one connection.</summary>
  sealed class Views {
    const int MaxCharacters = 4096;

    sealed class Entry {
      public Description Description;
      public ulong NextTick;
    }

    readonly Dictionary<uint, Entry> byCharacter = new Dictionary<uint, Entry>();

    /// <summary>Takes note of a message, and gives a frame its description. False if that has not come.</summary>
    public bool Accept(Message message) {
      if (message.Type == Body.Description) Add((Description)message.Content);
      if (message.Type == Body.Farewell) {
        foreach (uint character in ((Farewell)message.Content).Characters) byCharacter.Remove(character);
      }
      var frame = message.Content as Frame;
      if (frame == null) return true;
      Entry entry = Find(frame.Character);
      if (entry?.Description.View != frame.View) return false;
      frame.Attach(entry.Description);
      entry.NextTick = frame.Tick + 1;
      return true;
    }

    /// <summary>Whether a frame or a description has been overtaken or came before, as happens over UDP.</summary>
    public bool IsStale(Message message) {
      var frame = message.Content as Frame;
      if (frame != null) return frame.Tick < Find(frame.Character)?.NextTick;
      var description = message.Content as Description;
      Description known = description == null ? null : Find(description.Character)?.Description;
      if (known == null) return false;
      // A lower revision need not be older: it starts again when a character comes back, and farewells get lost.
      bool isOutdated = description.View < known.View && description.Revision != known.Revision;
      return description.View == known.View || isOutdated;
    }

    Entry Find(uint character) => byCharacter.TryGetValue(character, out Entry entry) ? entry : null;

    void Add(Description description) {
      ulong nextTick = Find(description.Character)?.NextTick ?? 0;
      // Farewells can be lost, so the character that has been quiet longest makes room.
      if (byCharacter.Count == MaxCharacters) {
        byCharacter.Remove(byCharacter.OrderBy(pair => pair.Value.NextTick).First().Key);
      }
      byCharacter[description.Character] = new Entry { Description = description, NextTick = nextTick };
    }
  }
}
