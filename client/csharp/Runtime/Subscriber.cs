using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Net.Sockets;
using System.Threading;
using Mocapd.Wire;

namespace Mocapd {
  /// <summary>
  /// Receives frames on a thread of its own, and subscribes again after any fault. Any thread may call it.
  /// </summary>
  public sealed class Subscriber : IDisposable {
    /// <summary>
    /// The queue holds this many frames, or four for each character if that is more. Beyond that the oldest is dropped.
    /// </summary>
    public const int QueueCapacity = 1024;

    const int QueuedFramesACharacter = 4;
    const int FirstPauseMs = 100, LongestPauseMs = 2000;

    readonly Endpoint endpoint;
    readonly Subscription subscription;
    readonly VicinityMoves moves = new VicinityMoves();
    readonly CancellationTokenSource stop = new CancellationTokenSource();
    readonly Queue<Frame> frames = new Queue<Frame>();  // Also the lock for itself and for changes of status.
    volatile StreamStatus status;
    long droppedFrames;
    int pauseMs = FirstPauseMs;
    bool wasSubscribed;
    bool owesVicinityNotice;  // The server ignores any vicinity, and the program has not been told. The lock guards it.

    /// <summary>Returns at once. Later changes to the subscription have no effect.</summary>
    /// <exception cref="ArgumentException">The host, the port, the timeout or a name is impossible.</exception>
    public Subscriber(Subscription subscription) {
      endpoint = new Endpoint(subscription.Host, subscription.Port);
      Endpoint.CheckTimeout(subscription.Timeout);
      // So that one that cannot be written fails on the caller's thread, even if its vicinity comes later.
      Requests.Subscribe(subscription, default(Vicinity), 0);
      moves.Wanted = subscription.Vicinity;
      this.subscription = subscription.Copy();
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

    /// <summary>Moves the vicinity, or clears it with null. It never waits, so call it for each picture.</summary>
    public void SetVicinity(Vicinity? vicinity) {
      moves.Wanted = vicinity;
      NoticeIgnoredVicinity();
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
          using (Socket socket = endpoint.Connect(subscription.Transport, subscription.Timeout, stop.Token)) {
            Listen(socket);
          }
        } catch (StreamException error) {
          Report(false, error.Fault, error.Message);
        } catch (SocketException error) when (status.IsSubscribed) {
          Report(false, Fault.Disconnected, "the connection was lost: " + error.Message);
        } catch (SocketException error) {
          Report(false, Fault.Unreachable, $"cannot connect ({error.Message}); is mocapd running?");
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

    void Listen(Socket socket) {
      subscription.AllowAbsent = wasSubscribed && subscription.Characters?.Length > 1;
      Connection connection = subscription.Transport == Transport.Udp
          ? new UdpConnection(socket, subscription, moves, stop.Token)
          : (Connection)new TcpConnection(socket, subscription, moves, stop.Token);
      try {
        while (true) {
          Message message = connection.Receive();
          if (message.Type == Body.Error) HandleError((Refusal)message.Content);
          if (message.Type == Body.Welcome) Greet((Welcome)message.Content, connection);
          if (message.Type == Body.Frame) Deliver((Frame)message.Content, connection.CharacterCount);
        }
      } finally {
        connection.End();
      }
    }

    void HandleError(Refusal error) {
      if (!status.IsSubscribed) throw new StreamException(Fault.Refused, error.Message);
      Notice(error.Message);
    }

    void Notice(string text) {
      lock (frames) {
        status = new StreamStatus(status.IsSubscribed, status.Fault, status.Message, text, status.NoticeCount + 1);
      }
    }

    void NoticeIgnoredVicinity() {
      lock (frames) {
        if (!owesVicinityNotice || !status.IsSubscribed || moves.Wanted == null) return;
        owesVicinityNotice = false;
        Notice("the server ignores the vicinity, since it is too old");
      }
    }

    void Greet(Welcome welcome, Connection connection) {
      bool isFirst = !status.IsSubscribed;  // Over UDP, each renewal is welcomed too.
      string ignored = subscription.Options.IgnoredBy(welcome.Options);
      if (isFirst && moves.Sent != null && !welcome.KnowsVicinity) ignored = ignored ?? nameof(Vicinity);
      if (ignored != null) throw new StreamException(Fault.Refused, $"the server ignored the option {ignored}");
      wasSubscribed = true;
      connection.SendsMoves = welcome.KnowsVicinity;
      lock (frames) {
        if (isFirst) owesVicinityNotice = !welcome.KnowsVicinity;
        Report(true, Fault.None, $"subscribed to mocapd {welcome.ServerVersion}");
        NoticeIgnoredVicinity();
      }
    }

    void Deliver(Frame frame, int characterCount) {
      frame.Arrival = Now;
      pauseMs = FirstPauseMs;
      int capacity = Math.Max(QueueCapacity, QueuedFramesACharacter * characterCount);
      lock (frames) {
        while (frames.Count >= capacity) {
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
        status = new StreamStatus(isSubscribed, fault, message, status?.Notice, status?.NoticeCount ?? 0);
      }
    }
  }
}
