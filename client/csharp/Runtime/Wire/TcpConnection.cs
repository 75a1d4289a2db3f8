using System;
using System.Net.Sockets;
using System.Threading;
using static Mocapd.StreamException;

namespace Mocapd.Wire {
  /// <summary>Takes whole messages off a socket, and pings a quiet server to tell it from a dead one.</summary>
  sealed class TcpConnection : Connection {
    const int HeadSize = 12;  // The size, the root's offset and the identifier.
    const double SecondsBeforePing = 0.5;

    readonly byte[] arrived = new byte[256 << 10];  // One read takes hundreds of a crowd's frames.
    int unreadStart, unreadEnd;
    byte[] buffer = new byte[4096];  // The message that is being read.
    bool isFirstMessage = true;

    public TcpConnection(Socket socket, Subscription subscription, VicinityMoves moves, CancellationToken cancel)
        : base(socket, subscription.Timeout, moves, cancel) {
      socket.Send(Requests.Subscribe(subscription, moves.Take(), 0));
    }

    public override Message Receive() {
      Fill(0, HeadSize);
      if (isFirstMessage && !MessageBytes.HasIdentifier(buffer)) {
        throw new StreamException(Fault.WrongPort, "this is not a stream port; is it the control or the web port?");
      }
      isFirstMessage = false;
      long size = MessageBytes.PrefixSize + (long)BitConverter.ToUInt32(buffer, 0);
      Require(size >= HeadSize, "it is too short");
      Require(size <= MessageBytes.PrefixSize + MessageBytes.MaxSize, "it is over the limit of 4 MiB");
      if (buffer.Length < size) Array.Resize(ref buffer, (int)size);
      Fill(HeadSize, (int)size);
      Message message = Decoder.Decode(buffer, (int)size);
      Require(Views.Accept(message), "a frame came before its description");
      return message;
    }

    void Fill(int from, int to) {
      while (from < to) {
        if (unreadStart == unreadEnd && !ReadMore()) {
          throw new StreamException(Fault.Disconnected,
                                    "the server closed the connection" + (from > 0 ? " within a message" : ""));
        }
        int count = Math.Min(to - from, unreadEnd - unreadStart);
        Buffer.BlockCopy(arrived, unreadStart, buffer, from, count);
        unreadStart += count;
        from += count;
      }
    }

    /// <summary>False if the server has closed the connection.</summary>
    bool ReadMore() {
      if (!BytesArriveBy(Subscriber.Now + SecondsBeforePing)) {
        Socket.Send(Requests.Ping());
        if (!BytesArriveBy(Subscriber.Now + Timeout)) throw Silence();
      }
      unreadStart = 0;
      unreadEnd = Socket.Receive(arrived);
      return unreadEnd > 0;
    }
  }
}
