using System;
using System.Net.Sockets;
using System.Threading;

namespace Mocapd.Wire {
  /// <summary>One attempt at a subscription, which lasts until <see cref="Receive"/> throws.</summary>
  abstract class Connection {
    const int PollMicroseconds = 33000;  // Short enough for a vicinity to keep moving on a quiet stream.

    protected readonly Socket Socket;
    protected readonly double Timeout;  // Seconds.
    protected readonly Views Views = new Views();
    protected readonly VicinityMoves Moves;
    readonly CancellationToken cancel;

    protected Connection(Socket socket, TimeSpan timeout, VicinityMoves moves, CancellationToken cancel) {
      Socket = socket;
      Timeout = timeout.TotalSeconds;
      Moves = moves;
      this.cancel = cancel;
    }

    public int CharacterCount => Views.Count;

    /// <summary>It is set once the server has accepted the subscription, and has said that it heeds them.</summary>
    public bool SendsMoves { get; set; }

    /// <summary>Only UDP has one.</summary>
    protected ulong Cookie { get; set; }

    /// <summary>Ends the stay of every character, since the next connection describes them afresh.</summary>
    public void End() => Views.Clear();

    /// <summary>Waits for the next message. A frame comes with its description.</summary>
    public abstract Message Receive();

    protected static StreamException Silence() => new StreamException(Fault.Silent, "the server does not answer");

    /// <summary>It looks once more after the deadline, so a stop at a breakpoint is not taken for silence.</summary>
    protected bool BytesArriveBy(double deadline) {
      while (true) {
        bool isLastLook = Subscriber.Now >= deadline;
        cancel.ThrowIfCancellationRequested();
        if (SendsMoves && Moves.IsDue) Socket.Send(Requests.SetVicinity(Moves.Take(), Cookie));
        if (Socket.Poll(PollMicroseconds, SelectMode.SelectRead) || WasRefused()) return true;
        if (isLastLook) return false;
      }
    }

    /// <summary>
    /// Mono calls a socket readable when its datagram was refused. .NET only stops waiting, so the loop would spin.
    /// In both, the next read throws the error.
    /// </summary>
    bool WasRefused() => Socket.SocketType == SocketType.Dgram && Socket.Poll(0, SelectMode.SelectError);
  }
}
