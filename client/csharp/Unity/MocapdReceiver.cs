using System;
using System.Collections.Generic;
using UnityEngine;

namespace Mocapd.Unity {
  /// <summary>Follows a character while it is enabled. Its own transform is the centre of the server's stage.</summary>
  public abstract class MocapdReceiver : MonoBehaviour {
    [Header("Read when the component is enabled")]
    public string host = "127.0.0.1";
    public int port = 7700;
    public Transport transport;

    [Tooltip("Empty follows the first character on the stage.")]
    public string character = "";

    [Tooltip("Needed if the server has one for the stream. Text that is typed here is saved with the scene.")]
    public string token = "";

    [Tooltip("2 asks for every second tick."), Range(1, 60)]
    public int rateDivisor = 1;

    [Tooltip("Quaternions travel in 48 bits each.")]
    public bool packedRotations;

    [Header("Vicinity")]
    [Tooltip("What the vicinity follows, such as the camera. Empty means this transform.")]
    public Transform vicinityCentre;

    [Tooltip("Only characters within this many of the stage's metres are received. 0 means everyone.")]
    public float vicinityRadius;

    [Header("Smoothing")]
    [Tooltip("Off shows the newest frame as it is, with no delay.")]
    public bool interpolate = true;

    [Tooltip("Seconds that a frame may be late without a stutter."), Range(0, 0.5f)]
    public float delay = 0.03f;

    Follower follower;
    StreamStatus logged;

    /// <summary>Raised after the transforms are posed, which is the moment to adjust them.</summary>
    public event Action<Frame> Posed;

    /// <summary>Null while the component is disabled.</summary>
    public StreamStatus Status => follower?.Status;

    /// <summary>The frame on display, or null.</summary>
    public Frame Frame => follower?.Frame;

    /// <summary>The values on display, in the order of the description's curves. Null while disabled.</summary>
    public IReadOnlyList<float> Curves => follower?.Curves;

    /// <summary>Called before the first pose of each rig.</summary>
    protected abstract void Bind(Description description);

    /// <summary>Takes each joint's pose in the space of this transform.</summary>
    protected abstract void Apply(JointPose[] pose);

    protected virtual void OnEnable() {
      follower = new Follower(new Subscription {
        Host = host,
        Port = port,
        Transport = transport,
        Token = token,
        Characters = string.IsNullOrEmpty(character) ? new string[0] : new[] { character },
        Vicinity = FindVicinity(),
        Options = { Axes = Axes.Unity, RateDivisor = (ushort)rateDivisor, PackedRotations = packedRotations },
      });
    }

    protected virtual void OnDisable() {
      follower?.Dispose();
      follower = null;
    }

    // Late, so that an Animator does not overwrite the pose.
    protected virtual void LateUpdate() {
      if (follower == null) return;
      StreamStatus status = follower.Status;
      if (status.Notice != null && status.Notice != logged?.Notice) {
        Debug.LogWarning(ForConsole("the server says: " + status.Notice), this);
      }
      if (status != logged && status.Fault != Fault.None) Debug.LogWarning(ForConsole(status.Message), this);
      logged = status;

      follower.SetVicinity(FindVicinity());
      follower.Interpolate = interpolate;
      follower.Delay = delay;
      if (!follower.Update()) return;
      if (follower.RigChanged) Bind(Frame.Description);
      Apply(follower.WorldPose);
      Posed?.Invoke(Frame);
    }

    /// <summary>In the space of this transform, which is the stage's. Null means everyone.</summary>
    Vicinity? FindVicinity() {
      if (!(vicinityRadius > 0)) return null;
      Vec3 centre = default(Vec3);
      if (vicinityCentre != null) centre = transform.InverseTransformPoint(vicinityCentre.position).ToMocapd();
      // A transform that is scaled to nothing has no inverse.
      if (double.IsNaN(centre.Length) || double.IsInfinity(centre.Length)) centre = default(Vec3);
      return new Vicinity(centre, Math.Min(vicinityRadius, float.MaxValue));
    }

    /// <summary>The console reads tags in angle brackets, and a message can hold the server's text.</summary>
    internal static string ForConsole(string message) => "mocapd: " + message.Replace("<", "<\u200B");
  }
}
