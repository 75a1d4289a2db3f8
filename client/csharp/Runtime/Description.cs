using System.Collections.Generic;

namespace Mocapd {
  /// <summary>One of the values that a joint has in a Channels frame.</summary>
  public enum Channel : byte { Xposition, Yposition, Zposition, Xrotation, Yrotation, Zrotation }

  /// <summary>What the scale values of a Segments frame measure.</summary>
  public enum ScaleMeaning : byte { BoneLength, FileValues }

  /// <summary>A joint of a rig. Lengths and axes are those of its description.</summary>
  public sealed class RigJoint {
    public string Name { get; internal set; }

    /// <summary>An index that is lower than this joint's own, or -1 for a root.</summary>
    public int Parent { get; internal set; }

    /// <summary>From the parent, in the parent's frame.</summary>
    public Vec3 Offset { get; internal set; }

    /// <summary>The tip of a chain, in this joint's frame.</summary>
    public Vec3? EndSite { get; internal set; }

    public IReadOnlyList<Channel> Channels { get; internal set; }

    /// <summary>From the joint to the far end of its segment, in this joint's frame.</summary>
    public Vec3 Bone { get; internal set; }

    /// <summary>Opposite corners of a box around the segment, in this joint's frame.</summary>
    public Vec3 BoxLow { get; internal set; }
    public Vec3 BoxHigh { get; internal set; }
  }

  /// <summary>A character's rig, which never changes: another rig comes as another object.</summary>
  public sealed class Description {
    /// <summary>Changes when the server restarts.</summary>
    public ulong RunId { get; internal set; }

    public uint View { get; internal set; }
    public uint Character { get; internal set; }
    public string Name { get; internal set; }
    public uint Revision { get; internal set; }
    public StreamOptions Options { get; internal set; }
    public double TickRate { get; internal set; }
    public double MetresPerUnit { get; internal set; }
    public Axes Axes { get; internal set; }
    public ScaleMeaning ScaleMeaning { get; internal set; }
    public string ScaleLabel { get; internal set; }

    /// <summary>Parents first.</summary>
    public IReadOnlyList<RigJoint> Joints { get; internal set; }

    /// <summary>Relative to each parent: the offsets, with no rotation.</summary>
    public IReadOnlyList<JointPose> RestPose { get; internal set; }

    /// <summary>Relative to each parent. Null unless the rig is a humanoid.</summary>
    public IReadOnlyList<JointPose> TPose { get; internal set; }

    /// <summary>The wall-clock time of tick 0, since 1970.</summary>
    public long EpochUnixNs { get; internal set; }

    /// <summary>Names the character's own model on the web port. Null if it has none.</summary>
    public string Model { get; internal set; }

    /// <summary>The names of the curves, such as the weights of morph targets. Empty if there are none.</summary>
    public IReadOnlyList<string> Curves { get; internal set; }

    /// <summary>
    /// For each joint, its humanoid bone, such as LeftUpperArm, or "". It has the user's overrides from the stage file.
    /// Empty if the rig is no humanoid, or if the server is older than this field.
    /// </summary>
    public IReadOnlyList<string> Humanoid { get; internal set; }

    /// <summary>
    /// Becomes true when the character leaves the stage or the vicinity, or the connection ends. If the character
    /// comes back, it has another description.
    /// </summary>
    public bool HasLeft => Stay.IsOver;

    internal Wire.Stay Stay { get; set; } = new Wire.Stay();

    /// <summary>The index of a joint, or -1.</summary>
    public int IndexOf(string jointName) {
      for (int joint = 0; joint < Joints.Count; joint++) {
        if (Joints[joint].Name == jointName) return joint;
      }
      return -1;
    }

    /// <summary>The index of a curve, or -1.</summary>
    public int IndexOfCurve(string curveName) {
      for (int curve = 0; curve < Curves.Count; curve++) {
        if (Curves[curve] == curveName) return curve;
      }
      return -1;
    }

    /// <summary>The index of the joint that is a humanoid bone, such as LeftUpperArm, or -1.</summary>
    public int IndexOfHumanoidBone(string boneName) {
      for (int joint = 0; joint < Humanoid.Count; joint++) {
        if (Humanoid[joint] == boneName && boneName != "") return joint;
      }
      return -1;
    }

    /// <summary>Turns poses relative to each parent into poses in the world, in place.</summary>
    public void ToWorld(JointPose[] pose) {
      for (int joint = 0; joint < Joints.Count; joint++) {
        if (Joints[joint].Parent >= 0) pose[joint] = pose[Joints[joint].Parent] * pose[joint];
      }
    }

    /// <summary>Turns poses in the world into poses relative to each parent, in place.</summary>
    public void ToLocal(JointPose[] pose) {
      for (int joint = Joints.Count - 1; joint >= 0; joint--) {
        if (Joints[joint].Parent >= 0) pose[joint] = pose[Joints[joint].Parent].Inverse * pose[joint];
      }
    }

    internal bool IsZUp => Axes == Axes.Unreal || Axes == Axes.Blender;

    internal bool IsPacked => Options.PackedRotations && Options.Format >= FrameFormat.Local;

    internal int ValueCount(RigJoint joint) {
      if (Options.Format == FrameFormat.Segments) return 9;
      if (Options.Format == FrameFormat.Channels) return joint.Channels.Count;
      return IsPacked ? 3 : 7;
    }
  }
}
