using System;
using System.Net.Sockets;
using System.Threading;
using static Mocapd.StreamException;

namespace Mocapd.Wire {
  /// <summary>Takes whole messages off a socket, and pings a quiet server to tell it from a dead one.</summary>
  sealed class TcpConnection : Connection {
    const int HeadSize = 12;  // The size, the root's offset and the identifier.
    const double SecondsBeforePing = 0.5;

    byte[] buffer = new byte[4096];
    bool isFirstMessage = true;

    public TcpConnection(Socket socket, Subscription subscription, CancellationToken cancel)
        : base(socket, subscription.Timeout, cancel) {
      socket.Send(Requests.Subscribe(subscription, 0));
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
        if (!BytesArriveBy(Subscriber.Now + SecondsBeforePing)) {
          Socket.Send(Requests.Ping());
          if (!BytesArriveBy(Subscriber.Now + Timeout)) throw Silence();
        }
        int received = Socket.Receive(buffer, from, to - from, SocketFlags.None);
        if (received == 0) {
          throw new StreamException(Fault.Disconnected,
                                    "the server closed the connection" + (from > 0 ? " within a message" : ""));
        }
        from += received;
      }
    }
  }
}
