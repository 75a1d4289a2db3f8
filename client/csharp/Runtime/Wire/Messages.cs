namespace Mocapd.Wire {
  sealed class Message {
    public Body Type;
    public ulong RunId;

    /// <summary>Null for an unknown type, and for a Pong, which is only a sign of life.</summary>
    public object Content;
  }

  sealed class Challenge {
    public ulong Cookie;
  }

  sealed class Fragment {
    public ulong MessageId;
    public ushort Index, Count;
    public byte[] Bytes;
  }

  sealed class Welcome {
    public string ServerVersion;
    public StreamOptions Options;
    public bool KnowsVicinity;
  }

  sealed class Refusal {
    public string Message;
  }

  sealed class Farewell {
    public uint[] Characters;
  }
}
