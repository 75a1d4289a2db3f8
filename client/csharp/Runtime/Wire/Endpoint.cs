using System;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;

namespace Mocapd.Wire {
  /// <summary>A host and a port.</summary>
  sealed class Endpoint {
    readonly string host;
    readonly int port;

    public Endpoint(string host, int port) {
      if (string.IsNullOrWhiteSpace(host)) throw new ArgumentException("the host is empty");
      if (port < 1 || port > 65535) throw new ArgumentException($"the port is {port}, and must be from 1 to 65535");
      this.host = host.Trim();
      this.port = port;
    }

    /// <summary>Tries each of the host's addresses. IPv4 goes first, since a server listens there by default.</summary>
    public Socket Connect(Transport transport, TimeSpan timeout, CancellationToken cancel) {
      var failure = new SocketException((int)SocketError.HostNotFound);
      foreach (IPAddress address in Resolve().OrderBy(found => found.AddressFamily)) {
        Socket socket = null;
        try {
          socket = transport == Transport.Udp
              ? new Socket(address.AddressFamily, SocketType.Dgram, ProtocolType.Udp)
              : new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
          socket.SendTimeout = (int)timeout.TotalMilliseconds;
          WaitFor(socket.ConnectAsync(address, port), timeout, cancel);
          return socket;
        } catch (SocketException error) {
          socket?.Close();
          failure = error;
        }
      }
      throw failure;
    }

    public static TimeSpan CheckTimeout(TimeSpan timeout) {
      if (timeout >= TimeSpan.FromMilliseconds(1) && timeout <= TimeSpan.FromDays(1)) return timeout;
      throw new ArgumentException("the timeout must be from a millisecond to a day");
    }

    public override string ToString() => host.Contains(":") ? $"[{host}]:{port}" : $"{host}:{port}";

    static void WaitFor(Task attempt, TimeSpan timeout, CancellationToken cancel) {
      // An attempt that is given up fails later, and .NET would report that to the program as unobserved.
      attempt.ContinueWith(ended => ended.Exception, TaskScheduler.Default);
      if (WaitHandle.WaitAny(new[] { ((IAsyncResult)attempt).AsyncWaitHandle, cancel.WaitHandle }, timeout) != 0) {
        throw new SocketException((int)SocketError.TimedOut);
      }
      attempt.GetAwaiter().GetResult();
    }

    IPAddress[] Resolve() {
      if (IPAddress.TryParse(host, out IPAddress numeric)) return new[] { numeric };
      try {
        return Dns.GetHostAddresses(host);
      } catch (ArgumentException) {
        return Array.Empty<IPAddress>();
      }
    }
  }
}
