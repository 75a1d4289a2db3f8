using System.Collections.Generic;

namespace Mocapd.Wire {
  /// <summary>Joins the fragments of messages that were too large for a datagram.</summary>
  sealed class Reassembler {
    const int MaxMessages = 256, MaxBytes = 8 << 20, BytesPerPiece = 64;

    sealed class Partial {
      public ulong Id;
      public int Count, Size;
      public readonly SortedList<int, byte[]> Pieces = new SortedList<int, byte[]>();
    }

    readonly List<Partial> partials = new List<Partial>();  // Oldest first.
    int heldBytes;

    /// <summary>For a fragment, the message that it completes, or null. Any other message passes through.</summary>
    public Message Join(Message message) {
      var fragment = message.Content as Fragment;
      if (fragment == null) return message;
      Partial partial = partials.Find(held => held.Id == fragment.MessageId);
      if (partial == null) partials.Add(partial = new Partial { Id = fragment.MessageId, Count = fragment.Count });
      if (fragment.Count != partial.Count || partial.Pieces.ContainsKey(fragment.Index)) return null;

      partial.Pieces.Add(fragment.Index, fragment.Bytes);
      partial.Size += fragment.Bytes.Length + BytesPerPiece;
      heldBytes += fragment.Bytes.Length + BytesPerPiece;
      if (partial.Pieces.Count < partial.Count) {
        while (partials.Count > MaxMessages || heldBytes > MaxBytes) Forget(partials[0]);
        return null;
      }
      Forget(partial);
      var whole = new List<byte>(partial.Size);
      foreach (byte[] piece in partial.Pieces.Values) whole.AddRange(piece);
      return Decoder.Decode(whole.ToArray(), whole.Count);
    }

    void Forget(Partial partial) {
      partials.Remove(partial);
      heldBytes -= partial.Size;
    }
  }
}
