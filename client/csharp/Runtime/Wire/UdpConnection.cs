using System.Collections.Generic;
using System.Net.Sockets;
using System.Threading;

namespace Mocapd.Wire {
  /// <summary>Keeps a UDP subscription alive, and makes up for datagrams that are lost, late or repeated.</summary>
  sealed class UdpConnection : Connection {
    const double RenewalSeconds = 1;
    const int MaxDescribes = 4096;  // Between renewals.
    const int LargestReceiveBuffer = 8 << 20, SmallestReceiveBuffer = 256 << 10;  // Bytes.

    readonly Subscription subscription;
    readonly byte[] buffer = new byte[65536];
    readonly Reassembler reassembler = new Reassembler();
    readonly HashSet<uint> askedFor = new HashSet<uint>();
    ulong runId;
    double renewalDue;
    double? unansweredSince;

    public UdpConnection(Socket socket, Subscription subscription, VicinityMoves moves, CancellationToken cancel)
        : base(socket, subscription.Timeout, moves, cancel) {
      this.subscription = subscription;
      EnlargeReceiveBuffer();
    }

    public override Message Receive() {
      while (true) {
        if (Subscriber.Now >= renewalDue) Renew();
        Message message = BytesArriveBy(renewalDue) ? ReadDatagram() : null;
        if (message != null) {
          // An error is no sign of life. If renewals are being refused, silence follows and a new connection asks why.
          if (message.Type != Body.Error) unansweredSince = null;
          if (Accept(message)) return message;
        } else if (Subscriber.Now - unansweredSince > Timeout) {
          throw Silence();
        }
      }
    }

    /// <summary>A crowd's tick comes as one burst. Linux grants what it can of a size, but macOS refuses it.</summary>
    void EnlargeReceiveBuffer() {
      for (int size = LargestReceiveBuffer; size >= SmallestReceiveBuffer; size /= 2) {
        try {
          Socket.ReceiveBufferSize = size;
          return;
        } catch (SocketException) {
          continue;
        }
      }
    }

    void Renew() {
      Socket.Send(Requests.Subscribe(subscription, Moves.Take(), Cookie));
      renewalDue = Subscriber.Now + RenewalSeconds;
      unansweredSince = unansweredSince ?? Subscriber.Now;
      askedFor.Clear();
    }

    /// <summary>Null for a piece that completes nothing, and for a datagram that is not a message.</summary>
    Message ReadDatagram() {
      int size = Socket.Receive(buffer);
      try {
        return reassembler.Join(Decoder.Decode(buffer, size));
      } catch (StreamException) {
        return null;
      }
    }

    bool Accept(Message message) {
      if (message.Type == Body.Challenge) {
        ulong offered = ((Challenge)message.Content).Cookie;
        if (offered != Cookie) renewalDue = 0;
        Cookie = offered;
        return false;
      }
      if (runId != 0 && message.RunId != runId) throw new StreamException(Fault.Disconnected, "the server restarted");
      runId = message.RunId;
      if (Views.IsStale(message)) return false;
      if (Views.Accept(message)) return true;
      uint view = ((Frame)message.Content).View;
      if (askedFor.Count < MaxDescribes && askedFor.Add(view)) Socket.Send(Requests.Describe(view, Cookie));
      return false;
    }
  }
}
