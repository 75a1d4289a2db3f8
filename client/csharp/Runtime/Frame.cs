using System;
using System.Collections.Generic;

namespace Mocapd {
  public enum PlayState : byte { Playing, Paused, Finished }

  /// <summary>The feet that are planted.</summary>
  [Flags]
  public enum Contacts : byte { None = 0, LeftFoot = 1, RightFoot = 2 }

  /// <summary>One pose of one character.</summary>
  public sealed class Frame {
    internal uint View, Character, Revision;
    internal double OriginX, OriginZ;
    internal ushort[] PackedRotations;

    public Description Description { get; private set; }
    public ulong Tick { get; internal set; }

    /// <summary>When the tick was due, on the server's clock.</summary>
    public long TimeNs { get; internal set; }

    /// <summary>When the frame was received, in the seconds of <see cref="Subscriber.Now"/>.</summary>
    public double Arrival { get; internal set; }

    /// <summary>Seconds into the playlist, within this pass.</summary>
    public double Playhead { get; internal set; }

    /// <summary>Seconds on the show's clock, or null if the stage has no show.</summary>
    public double? ShowTime { get; internal set; }

    public ulong Pass { get; internal set; }

    /// <summary>The id of the playing item, or 0.</summary>
    public ulong Item { get; internal set; }

    public PlayState State { get; internal set; }
    public Contacts Contacts { get; internal set; }
    public bool Jump { get; internal set; }

    /// <summary>Do not interpolate between frames whose counts differ.</summary>
    public uint JumpCount { get; internal set; }

    /// <summary>The numbers as they were sent, without <see cref="Origin"/>.</summary>
    public IReadOnlyList<float> Values { get; internal set; }

    /// <summary>One value for each of the description's curves.</summary>
    public IReadOnlyList<float> Curves { get; internal set; }

    /// <summary>What world positions count from. The two methods for poses add it.</summary>
    public Vec3 Origin => Description.IsZUp ? new Vec3(OriginX, OriginZ, 0) : new Vec3(OriginX, 0, OriginZ);

    /// <summary>Fills in each joint's pose relative to its parent.</summary>
    public void GetLocalPose(JointPose[] pose) {
      ReadPose(pose);
      if (IsInWorld) Description.ToLocal(pose);
    }

    /// <summary>Fills in each joint's pose in the world.</summary>
    public void GetWorldPose(JointPose[] pose) {
      ReadPose(pose);
      if (!IsInWorld) Description.ToWorld(pose);
    }

    /// <summary>Gives the frame its description, once it is shown to fit.</summary>
    internal void Attach(Description description) {
      int expected = 0;
      for (int joint = 0; joint < description.Joints.Count; joint++) {
        expected += description.ValueCount(description.Joints[joint]);
      }
      bool rotationsFit = !description.IsPacked || PackedRotations.Length == 3 * description.Joints.Count;
      StreamException.Require(Values.Count == expected && rotationsFit, "a frame does not fit its description");
      StreamException.Require(Curves.Count == description.Curves.Count, "a frame's curves do not fit its description");
      Description = description;
    }

    FrameFormat Format => Description.Options.Format;
    bool IsInWorld => Format == FrameFormat.World || Format == FrameFormat.Segments;

    void ReadPose(JointPose[] pose) {
      IReadOnlyList<RigJoint> joints = Description.Joints;
      if (pose.Length < joints.Count) throw new ArgumentException($"the rig has {joints.Count} joints", nameof(pose));
      for (int index = 0, at = 0; index < joints.Count; at += Description.ValueCount(joints[index++])) {
        JointPose sent = Format == FrameFormat.Channels
            ? ReadChannels(joints[index], at)
            : new JointPose(new Vec3(Values[at], Values[at + 1], Values[at + 2]), ReadRotation(index, at + 3));
        pose[index] = IsInWorld || joints[index].Parent < 0
            ? new JointPose(sent.Position + Origin, sent.Rotation)
            : sent;
      }
    }

    JointPose ReadChannels(RigJoint joint, int at) {
      Vec3 position = joint.Offset;
      Quat rotation = Quat.Identity;
      for (int index = 0; index < joint.Channels.Count; index++) {
        int axis = (int)joint.Channels[index] % 3;
        if (joint.Channels[index] >= Channel.Xrotation) {
          rotation *= Turn(axis, Values[at + index]);
        } else {
          position = position.Across(Vec3.Axis(axis)) + Vec3.Axis(axis) * Values[at + index];
        }
      }
      return new JointPose(position, rotation);
    }

    Quat ReadRotation(int joint, int at) {
      if (Format == FrameFormat.Segments) {
        return Turn(2, Values[at + 2]) * Turn(0, Values[at]) * Turn(1, Values[at + 1]);
      }
      if (!Description.IsPacked) return new Quat(Values[at], Values[at + 1], Values[at + 2], Values[at + 3]).Normalized;
      return Unpack(PackedRotations[3 * joint], PackedRotations[3 * joint + 1], PackedRotations[3 * joint + 2]);
    }

    static Quat Turn(int axis, double degrees) => Quat.About(Vec3.Axis(axis), degrees * Math.PI / 180);

    static Quat Unpack(ushort first, ushort second, ushort third) {
      double a = Component(first), b = Component(second), c = Component(third);
      double largest = Math.Sqrt(Math.Max(0, 1 - a * a - b * b - c * c));
      switch ((first >> 15) + 2 * (second >> 15)) {
        case 0: return new Quat(largest, a, b, c).Normalized;
        case 1: return new Quat(a, largest, b, c).Normalized;
        case 2: return new Quat(a, b, largest, c).Normalized;
        default: return new Quat(a, b, c, largest).Normalized;
      }
    }

    static double Component(ushort word) => ((word & 0x7FFF) - 16383) / (16383 * Math.Sqrt(2));
  }
}
