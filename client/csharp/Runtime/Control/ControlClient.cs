using System;
using System.IO;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Mocapd.Wire;

namespace Mocapd {
  /// <summary>
  /// Calls the methods of the control port, in order, from any thread. It connects when it has to.
  /// A call is never sent twice, since it may have run.
  /// </summary>
  public sealed class ControlClient : IDisposable {
    const int MaxReply = 128 << 20;  // Bytes. The list of a crowd's characters takes some hundreds for each.

    readonly Endpoint endpoint;
    readonly string token;
    readonly TimeSpan timeout;
    readonly object queueLock = new object();
    Task queue = Task.CompletedTask;
    bool isDisposed;

    // These belong to the task at the head of the queue.
    Socket socket;
    Stream replies;
    long lastId;

    /// <summary>The timeout is for connecting and for each reply, and is 10 s by default.</summary>
    public ControlClient(string host = "127.0.0.1", int port = 7701, string token = null, TimeSpan? timeout = null) {
      endpoint = new Endpoint(host, port);
      this.token = token;
      this.timeout = Endpoint.CheckTimeout(timeout ?? TimeSpan.FromSeconds(10));
    }

    /// <summary>Waits for the result, or throws <see cref="ControlException"/>.</summary>
    public Json Call(string method, Json parameters = null) => CallAsync(method, parameters).GetAwaiter().GetResult();

    /// <summary>Returns at once, so a game's loop can use it.</summary>
    public Task<Json> CallAsync(string method, Json parameters = null) {
      string call = CallText(method, parameters);  // Now, since the caller may go on to change the parameters.
      lock (queueLock) {
        if (isDisposed) throw new ObjectDisposedException(nameof(ControlClient));
        Task<Json> result = queue.ContinueWith(_ => Run(call), TaskScheduler.Default);
        queue = result;
        return result;
      }
    }

    /// <summary>Returns at once. The connection closes after the calls that were already made.</summary>
    public void Dispose() {
      lock (queueLock) {
        isDisposed = true;
        queue = queue.ContinueWith(_ => Disconnect(), TaskScheduler.Default);
      }
    }

    static string CallText(string method, Json parameters) =>
        $"\"method\":{(Json)(method ?? "")},\"params\":{parameters ?? new Json()}";

    Json Run(string call) {
      try {
        if (socket == null || WasClosed()) Connect();
        return Exchange(call);
      } catch (Exception error) when (error is IOException || error is SocketException) {
        var cause = (error as SocketException ?? error.InnerException as SocketException)?.SocketErrorCode;
        if (cause == SocketError.TimedOut || cause == SocketError.WouldBlock) throw TimedOut();
        throw Fail("disconnected", "the connection was lost: " + error.Message);
      } catch (Exception error) when (error is FormatException || error is InvalidCastException ||
                                      error is OverflowException) {
        throw Fail("bad_reply", $"the reply is not JSON-RPC ({error.Message}); is this the control port?");
      }
    }

    /// <summary>So the first call after a restart goes to the new server.</summary>
    bool WasClosed() => socket.Poll(0, SelectMode.SelectRead) && socket.Available == 0;

    void Connect() {
      Disconnect();
      try {
        socket = endpoint.Connect(Transport.Tcp, timeout, CancellationToken.None);
      } catch (SocketException error) {
        throw Fail("unreachable", $"cannot connect ({error.Message}); is mocapd running?");
      }
      socket.ReceiveTimeout = (int)timeout.TotalMilliseconds;
      replies = new BufferedStream(new NetworkStream(socket));
      if (string.IsNullOrEmpty(token)) return;
      try {
        Exchange(CallText("server.hello", new Json { ["token"] = token }));
      } catch (ControlException) {
        Disconnect();
        throw;
      }
    }

    Json Exchange(string call) {
      double deadline = Subscriber.Now + timeout.TotalSeconds;
      socket.Send(Encoding.UTF8.GetBytes($"{{\"jsonrpc\":\"2.0\",\"id\":{++lastId},{call}}}\n"));
      Json reply;
      do reply = Json.Parse(ReadLine(deadline)) ?? new Json();
      while (reply["method"] != null);  // An event.

      Json error = reply["error"];
      if (error != null) {
        throw new ControlException((string)error["data"]?["kind"], (string)error["message"], (int)error["code"],
                                   error["data"]);
      }
      if ((long)reply["id"] != lastId || reply["result"] == null) throw new FormatException("it has no result for us");
      return reply["result"];
    }

    string ReadLine(double deadline) {
      var line = new MemoryStream();
      while (true) {
        int next = replies.ReadByte();
        if (next < 0) throw Fail("disconnected", "the server closed the connection");
        if (next == 0) throw Fail("wrong_port", "this is not a control port; is it the stream port?");
        if (next == '\n') return Encoding.UTF8.GetString(line.GetBuffer(), 0, (int)line.Length);
        if (line.Length == MaxReply) throw Fail("bad_reply", "the reply is over the limit of 128 MiB");
        if (line.Length % 16 == 0 && Subscriber.Now > deadline) throw TimedOut();
        line.WriteByte((byte)next);
      }
    }

    ControlException TimedOut() => Fail("timeout", "the server did not answer in time");

    /// <summary>After such a fault nothing is known of the connection, so the next call makes another.</summary>
    ControlException Fail(string kind, string what) {
      Disconnect();
      return new ControlException(kind, $"{endpoint}: {what}");
    }

    void Disconnect() {
      socket?.Close();
      socket = null;
    }
  }
}
