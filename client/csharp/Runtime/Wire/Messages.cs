namespace Mocapd.Wire {
  /// <summary>The schema's union.</summary>
  enum Body : byte {
    None, Subscribe, Unsubscribe, Describe, Ping, Challenge, Welcome, Description, Frame, Fragment, Pong, Error, Farewell
  }

  sealed class Message {
    public Body Type;
    public ulong RunId;

    /// <summary>Null for the types of which a TCP subscriber needs no more than their arrival.</summary>
    public object Content;
  }

  sealed class Welcome {
    public string ServerVersion;
    public double TickRate;
    public StreamOptions Options;
  }

  sealed class Refusal {
    public ushort Code;
    public string Message;
  }

  sealed class Farewell {
    public uint[] Characters;
  }
}
