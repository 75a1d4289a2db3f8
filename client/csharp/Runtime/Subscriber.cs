using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Net.Sockets;
using System.Threading;
using Mocapd.Wire;

namespace Mocapd {
  /// <summary>
  /// Receives frames over TCP on a thread of its own, and subscribes again after any fault. Any thread may call it.
  /// </summary>
  public sealed class Subscriber : IDisposable {
    /// <summary>Beyond this many waiting frames, the oldest is dropped.</summary>
    public const int QueueCapacity = 1024;

    const int FirstPauseMs = 100, LongestPauseMs = 2000;

    readonly Endpoint endpoint;
    readonly TimeSpan timeout;
    readonly byte[] request;
    readonly StreamOptions expectedEcho;
    readonly CancellationTokenSource stop = new CancellationTokenSource();
    readonly Queue<Frame> frames = new Queue<Frame>();  // Also the lock for itself and for changes of status.
    volatile StreamStatus status;
    long droppedFrames;
    int pauseMs = FirstPauseMs;

    /// <summary>Returns at once. Later changes to the subscription have no effect.</summary>
    /// <exception cref="ArgumentException">The host, the port, the timeout or a name is impossible.</exception>
    public Subscriber(Subscription subscription) {
      endpoint = new Endpoint(subscription.Host, subscription.Port);
      timeout = Endpoint.CheckTimeout(subscription.Timeout);
      request = Requests.Subscribe(subscription);
      expectedEcho = subscription.Options.ExpectedEcho();
      Report(false, Fault.None, "connecting");
      new Thread(Run) { IsBackground = true, Name = "mocapd subscriber" }.Start();
    }

    /// <summary>Seconds on a steady clock.</summary>
    public static double Now => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

    /// <summary>Stays the same object until there is something else to say.</summary>
    public StreamStatus Status => status;

    /// <summary>How many frames were not taken in time.</summary>
    public long DroppedFrames => Interlocked.Read(ref droppedFrames);

    /// <summary>Takes the oldest waiting frame. By default it does not wait for one.</summary>
    public bool TryTake(out Frame frame, TimeSpan wait = default(TimeSpan)) {
      lock (frames) {
        double left = wait.TotalSeconds, deadline = Now + left;
        for (; frames.Count == 0 && left > 0 && !stop.IsCancellationRequested; left = deadline - Now) {
          Monitor.Wait(frames, (int)Math.Ceiling(Math.Min(left, 60) * 1000));
        }
        frame = frames.Count > 0 ? frames.Dequeue() : null;
        return frame != null;
      }
    }

    /// <summary>Returns at once. The thread closes the connection and ends soon after.</summary>
    public void Dispose() {
      lock (frames) {
        Report(false, Fault.None, "closed");
        stop.Cancel();
        Monitor.PulseAll(frames);
      }
    }

    void Run() {
      do {
        try {
          using (Socket socket = Connect()) Listen(socket);
        } catch (StreamException error) {
          Report(false, error.Fault, error.Message);
        } catch (SocketException error) {
          Report(false, Fault.Disconnected, "the connection was lost: " + error.Message);
        } catch (OperationCanceledException) {
          return;
        }
      } while (!stop.Token.WaitHandle.WaitOne(NextPauseMs()));
    }

    int NextPauseMs() {
      int pause = pauseMs;
      pauseMs = Math.Min(2 * pauseMs, LongestPauseMs);
      return pause;
    }

    Socket Connect() {
      try {
        return endpoint.Connect(timeout, stop.Token);
      } catch (SocketException error) {
        throw new StreamException(Fault.Unreachable, $"cannot connect ({error.Message}); is mocapd running?");
      }
    }

    void Listen(Socket socket) {
      var connection = new StreamConnection(socket, timeout, stop.Token);
      var views = new Views();
      socket.Send(request);
      while (true) {
        Message message = connection.Receive();
        if (message.Type == Body.Error) throw new StreamException(Fault.Refused, ((Refusal)message.Content).Message);
        if (message.Type == Body.Welcome) Greet((Welcome)message.Content);
        Frame frame = views.Accept(message);
        if (frame != null) Deliver(frame);
      }
    }

    void Greet(Welcome welcome) {
      string ignored = expectedEcho.IgnoredBy(welcome.Options);
      if (ignored != null) throw new StreamException(Fault.Refused, $"the server ignored the option {ignored}");
      Report(true, Fault.None, $"subscribed to mocapd {welcome.ServerVersion}");
    }

    void Deliver(Frame frame) {
      frame.Arrival = Now;
      pauseMs = FirstPauseMs;
      lock (frames) {
        if (frames.Count == QueueCapacity) {
          frames.Dequeue();
          Interlocked.Increment(ref droppedFrames);
        }
        frames.Enqueue(frame);
        Monitor.Pulse(frames);
      }
    }

    void Report(bool isSubscribed, Fault fault, string what) {
      string message = $"{endpoint}: {what}";
      lock (frames) {
        if (stop.IsCancellationRequested || message == status?.Message) return;
        status = new StreamStatus(isSubscribed, fault, message);
      }
    }
  }
}
