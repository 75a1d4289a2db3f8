using System;
using System.Net.Sockets;
using System.Threading;

namespace Mocapd.Wire {
  /// <summary>Takes whole messages off a socket, and pings a quiet server to tell it from a dead one.</summary>
  sealed class StreamConnection {
    const int HeadSize = 12;  // The size, the root's offset and the identifier.
    const int PollMicroseconds = 50000;
    const double SecondsBeforePing = 0.5;

    readonly Socket socket;
    readonly double timeout;
    readonly CancellationToken cancel;
    byte[] buffer = new byte[4096];
    bool isFirstMessage = true;

    public StreamConnection(Socket socket, TimeSpan timeout, CancellationToken cancel) {
      this.socket = socket;
      this.timeout = timeout.TotalSeconds;
      this.cancel = cancel;
    }

    public Message Receive() {
      Fill(0, HeadSize);
      if (isFirstMessage && !MessageBytes.HasIdentifier(buffer)) {
        throw new StreamException(Fault.WrongPort, "this is not a stream port; is it the control or the web port?");
      }
      isFirstMessage = false;
      long size = MessageBytes.PrefixSize + (long)BitConverter.ToUInt32(buffer, 0);
      StreamException.Require(size >= HeadSize, "it is too short");
      StreamException.Require(size <= MessageBytes.PrefixSize + MessageBytes.MaxSize, "it is over the limit of 4 MiB");
      if (buffer.Length < size) Array.Resize(ref buffer, (int)size);
      Fill(HeadSize, (int)size);
      return Decoder.Decode(buffer, (int)size);
    }

    void Fill(int from, int to) {
      while (from < to) {
        AwaitBytes();
        int received = socket.Receive(buffer, from, to - from, SocketFlags.None);
        if (received == 0) throw new StreamException(Fault.Disconnected, "the server closed the connection");
        from += received;
      }
    }

    /// <summary>Silence counts from the ping, so that a stop at a breakpoint is not blamed on the server.</summary>
    void AwaitBytes() {
      if (BytesArriveWithin(SecondsBeforePing)) return;
      socket.Send(Requests.Ping());
      if (!BytesArriveWithin(timeout)) throw new StreamException(Fault.Silent, "the server does not answer");
    }

    bool BytesArriveWithin(double seconds) {
      for (double deadline = Subscriber.Now + seconds; ; ) {
        bool isLastLook = Subscriber.Now >= deadline;
        cancel.ThrowIfCancellationRequested();
        if (socket.Poll(PollMicroseconds, SelectMode.SelectRead)) return true;
        if (isLastLook) return false;
      }
    }
  }
}
