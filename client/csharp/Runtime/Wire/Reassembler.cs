using System.Collections.Generic;

namespace Mocapd.Wire {
  /// <summary>Joins the fragments of messages that were too large for a datagram.</summary>
  sealed class Reassembler {
    const int MaxMessages = 4096, MaxBytes = 8 << 20, BytesPerPiece = 64;

    sealed class Partial {
      public ulong Id;
      public int Count, Size;
      public readonly SortedList<int, byte[]> Pieces = new SortedList<int, byte[]>();
    }

    readonly LinkedList<Partial> partials = new LinkedList<Partial>();  // Oldest first.
    readonly Dictionary<ulong, LinkedListNode<Partial>> byId = new Dictionary<ulong, LinkedListNode<Partial>>();
    int heldBytes;

    /// <summary>For a fragment, the message that it completes, or null. Any other message passes through.</summary>
    public Message Join(Message message) {
      var fragment = message.Content as Fragment;
      if (fragment == null) return message;
      if (!byId.TryGetValue(fragment.MessageId, out LinkedListNode<Partial> node)) {
        node = partials.AddLast(new Partial { Id = fragment.MessageId, Count = fragment.Count });
        byId.Add(fragment.MessageId, node);
      }
      Partial partial = node.Value;
      if (fragment.Count != partial.Count || partial.Pieces.ContainsKey(fragment.Index)) return null;

      partial.Pieces.Add(fragment.Index, fragment.Bytes);
      partial.Size += fragment.Bytes.Length + BytesPerPiece;
      heldBytes += fragment.Bytes.Length + BytesPerPiece;
      if (partial.Pieces.Count < partial.Count) {
        while (partials.Count > MaxMessages || heldBytes > MaxBytes) Forget(partials.First.Value);
        return null;
      }
      Forget(partial);
      var whole = new List<byte>(partial.Size);
      foreach (byte[] piece in partial.Pieces.Values) whole.AddRange(piece);
      return Decoder.Decode(whole.ToArray(), whole.Count);
    }

    void Forget(Partial partial) {
      partials.Remove(byId[partial.Id]);
      byId.Remove(partial.Id);
      heldBytes -= partial.Size;
    }
  }
}
