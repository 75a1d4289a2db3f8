using System.Collections.Generic;

namespace Mocapd.Wire {
  /// <summary>One unbroken stay of a character in a subscription, which all its descriptions share.</summary>
  sealed class Stay {
    public volatile bool IsOver;
  }

  /// <summary>The latest description of each character on one connection.</summary>
  sealed class Views {
    const int MaxCharacters = 131072;

    sealed class Entry {
      public Description Description;
      public ulong NextTick;
    }

    readonly LinkedList<Entry> entries = new LinkedList<Entry>();  // The one that has been quiet longest is first.
    readonly Dictionary<uint, LinkedListNode<Entry>> byCharacter = new Dictionary<uint, LinkedListNode<Entry>>();

    public int Count => entries.Count;

    /// <summary>Takes note of a message, and gives a frame its description. False if that has not come.</summary>
    public bool Accept(Message message) {
      if (message.Type == Body.Description) Add((Description)message.Content);
      if (message.Type == Body.Farewell) {
        foreach (uint character in ((Farewell)message.Content).Characters) Remove(character);
      }
      var frame = message.Content as Frame;
      if (frame == null) return true;
      LinkedListNode<Entry> node = Find(frame.Character);
      if (node?.Value.Description.View != frame.View) return false;
      frame.Attach(node.Value.Description);
      node.Value.NextTick = frame.Tick + 1;
      entries.Remove(node);
      entries.AddLast(node);
      return true;
    }

    /// <summary>Whether a frame or a description has been overtaken or came before, as happens over UDP.</summary>
    public bool IsStale(Message message) {
      var frame = message.Content as Frame;
      if (frame != null) return frame.Tick < Find(frame.Character)?.Value.NextTick;
      var description = message.Content as Description;
      Description known = description == null ? null : Find(description.Character)?.Value.Description;
      if (known == null) return false;
      // A lower revision need not be older: it starts again when a character comes back, and farewells get lost.
      bool isOutdated = description.View < known.View && description.Revision != known.Revision;
      return description.View == known.View || isOutdated;
    }

    /// <summary>Ends the stay of every character.</summary>
    public void Clear() {
      while (Count > 0) Remove(entries.First.Value.Description.Character);
    }

    LinkedListNode<Entry> Find(uint character) =>
        byCharacter.TryGetValue(character, out LinkedListNode<Entry> node) ? node : null;

    void Add(Description description) {
      Entry known = Find(description.Character)?.Value;
      if (known != null) {
        description.Stay = known.Description.Stay;
        known.Description = description;
        return;
      }
      // Farewells can be lost, so the character that has been quiet longest makes room.
      if (Count == MaxCharacters) Remove(entries.First.Value.Description.Character);
      byCharacter[description.Character] = entries.AddLast(new Entry { Description = description });
    }

    void Remove(uint character) {
      LinkedListNode<Entry> node = Find(character);
      if (node == null) return;
      node.Value.Description.Stay.IsOver = true;
      entries.Remove(node);
      byCharacter.Remove(character);
    }
  }
}
