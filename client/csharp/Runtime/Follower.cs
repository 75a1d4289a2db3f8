using System;

namespace Mocapd {
  /// <summary>
  /// One character's smooth pose, for a game's loop. If the subscription brings several characters, it follows the
  /// first to arrive for as long as that one streams. It belongs to one thread.
  /// </summary>
  public sealed class Follower : IDisposable {
    const double Patience = 1;  // Seconds by which a character's frame may be overdue before another is followed.

    readonly Subscriber subscriber;
    readonly Interpolator interpolator = new Interpolator();
    Frame newest;
    JointPose[] worldPose = Array.Empty<JointPose>();

    public Follower(Subscription subscription) {
      subscriber = new Subscriber(subscription);
    }

    public StreamStatus Status => subscriber.Status;

    /// <summary>See <see cref="Interpolator.Delay"/>.</summary>
    public double Delay {
      get { return interpolator.Delay; }
      set { interpolator.Delay = value; }
    }

    /// <summary>Without it, each update shows the newest frame as it is, with no delay.</summary>
    public bool Interpolate { get; set; } = true;

    /// <summary>The frame on display, or null before the first.</summary>
    public Frame Frame => interpolator.Frame;

    /// <summary>Whether the last update came to another description, as the first one does.</summary>
    public bool RigChanged { get; private set; }

    /// <summary>Relative to each parent, in the description's order. Each update overwrites it.</summary>
    public JointPose[] LocalPose => interpolator.LocalPose;

    /// <summary>In the world, in the description's order. Each update overwrites it.</summary>
    public JointPose[] WorldPose => worldPose;

    /// <summary>In the order of the description's curves. Each update overwrites them.</summary>
    public float[] Curves => interpolator.Curves;

    /// <summary>Call it for each picture. False until a frame has come. A lost server's last pose is held.</summary>
    public bool Update() {
      while (subscriber.TryTake(out Frame frame)) {
        if (!IsFollowed(frame)) continue;
        newest = frame;
        interpolator.Add(frame, frame.Arrival);
      }
      Description before = Frame?.Description;
      if (!interpolator.Sample(Interpolate ? Subscriber.Now : double.PositiveInfinity)) return false;
      RigChanged = Frame.Description != before;
      Array.Resize(ref worldPose, LocalPose.Length);
      LocalPose.CopyTo(worldPose, 0);
      Frame.Description.ToWorld(worldPose);
      return true;
    }

    /// <summary>See <see cref="Subscriber.SetVicinity"/>.</summary>
    public void SetVicinity(Vicinity? vicinity) => subscriber.SetVicinity(vicinity);

    public void Dispose() => subscriber.Dispose();

    bool IsFollowed(Frame frame) {
      Description followed = newest?.Description;
      if (followed == null || frame.Description.Name == followed.Name) return true;
      double waited = frame.Description.RunId == followed.RunId
          ? (frame.TimeNs - newest.TimeNs) * 1e-9  // On the server's clock, so that a stall is not a departure.
          : frame.Arrival - newest.Arrival;
      return waited > Patience + followed.Options.RateDivisor / followed.TickRate;
    }
  }
}
