using System;

namespace Mocapd {
  /// <summary>Why a subscriber is not subscribed.</summary>
  public enum Fault {
    None,
    /// <summary>The host is unknown, or nothing listens.</summary>
    Unreachable,
    /// <summary>The server did not answer in time.</summary>
    Silent,
    Disconnected,
    /// <summary>Something else answered, such as the control port.</summary>
    WrongPort,
    /// <summary>The server said no, or ignored an option.</summary>
    Refused,
    Malformed,
  }

  /// <summary>How a subscriber is doing. A fault stands until the next subscription is accepted.</summary>
  public sealed class StreamStatus {
    internal StreamStatus(bool isSubscribed, Fault fault, string message, string notice, long noticeCount) {
      IsSubscribed = isSubscribed;
      Fault = fault;
      Message = message;
      Notice = notice;
      NoticeCount = noticeCount;
    }

    public bool IsSubscribed { get; }
    public Fault Fault { get; }

    /// <summary>A sentence for the user. It can hold text from the server.</summary>
    public string Message { get; }

    /// <summary>
    /// The latest error that the server sent during a subscription, which does not end it. It is null before the first,
    /// and stays until the next.
    /// </summary>
    public string Notice { get; }

    /// <summary>How many notices have come.</summary>
    public long NoticeCount { get; }

    public override string ToString() => Message;
  }

  /// <summary>Ends a connection. It becomes a status, and never reaches the user's code.</summary>
  sealed class StreamException : Exception {
    public StreamException(Fault fault, string message) : base(message) {
      Fault = fault;
    }

    public Fault Fault { get; }

    public static void Require(bool holds, string otherwise) {
      if (!holds) throw new StreamException(Fault.Malformed, "malformed message: " + otherwise);
    }
  }
}
