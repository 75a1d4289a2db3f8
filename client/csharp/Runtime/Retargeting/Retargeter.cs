using System;
using System.Collections.Generic;
using System.Linq;

namespace Mocapd {
  /// <summary>How a model's bones were paired with a rig's joints.</summary>
  public enum Fit {
    /// <summary>The model is the rig, at any size and with any bone axes. Every bone lands on its joint.</summary>
    Exact,
    /// <summary>Both are humanoids. Limbs point as the rig's do, and keep the model's own lengths.</summary>
    Humanoid,
    /// <summary>Bones turn and slide from their rest as the joints with their names do from theirs.</summary>
    Names,
  }

  /// <summary>Puts a rig's poses on a model whose bones have other names, axes, lengths or another rest pose.</summary>
  public sealed class Retargeter {
    const double ExactTolerance = 0.002;  // Of the model's size.
    const double HighestAnkle = 0.4;  // Above the floor, as a share of a leg's length.
    const double LowestToe = 0.02;  // Below the floor, as a share of a leg's length.

    readonly IReadOnlyList<ModelBone> bones;
    readonly Hierarchy rig, model;
    readonly Vec3 up;
    readonly int[] jointOf;  // For each bone, or -1.
    readonly Quat[] corrections;  // From a joint's rotation to its bone's.
    readonly int[][] anchors;  // For a bone that moves, the joints whose middle it follows.
    readonly Vec3[] fromAnchor;  // In the frame of the bone's joint.
    readonly Mount[] mounts;  // For a bone that moves with another, in a fit by names.
    double lift;  // Makes up for feet of another height.

    /// <exception cref="ArgumentException">Nothing can be paired, or a bone's joint is not there.</exception>
    public Retargeter(Description description, IReadOnlyList<ModelBone> bones) {
      if (bones.Where((bone, index) => bone.Parent < -1 || bone.Parent >= index).Any()) {
        throw new ArgumentException("a bone's parent does not come before it");
      }
      this.bones = bones;
      rig = new Hierarchy(description.Joints.Select(joint => joint.Name), description.Joints.Select(j => j.Parent));
      model = new Hierarchy(bones.Select(bone => bone.Name), bones.Select(bone => bone.Parent));
      up = Vec3.Axis(description.IsZUp ? 2 : 1);
      jointOf = new int[bones.Count];
      corrections = new Quat[bones.Count];
      anchors = new int[bones.Count][];
      fromAnchor = new Vec3[bones.Count];
      mounts = new Mount[bones.Count];

      FitByName(description);
      if (Fit != Fit.Exact && description.TPose != null) {
        // Only a server that is older than the map sends a T-pose without one.
        Humanoid source = description.Humanoid.Count > 0
            ? Humanoid.FromMap(rig, description.Humanoid)
            : Humanoid.Find(rig, KnownJoints());
        Humanoid target = source == null ? null : FindModelsHumanoid(source);
        if (target != null) FitHumanoid(source, target, InWorld(description, description.TPose));
      }
      if (!Driven().Any()) {
        throw new ArgumentException($"no bone is named like a joint of \"{description.Name}\", such as " +
                                    $"\"{rig.Names[0]}\", and the two are not both humanoids");
      }
    }

    public Fit Fit { get; private set; } = Fit.Names;

    /// <summary>The model's size over the rig's. Travel is scaled by it, so that feet do not slide.</summary>
    public double Scale { get; private set; }

    /// <summary>The joint that a bone follows, or -1 if the bone is to be left alone.</summary>
    public int JointOf(int bone) => jointOf[bone];

    /// <summary>Whether a bone takes a position too. The others stay where their parents carry them.</summary>
    public bool Moves(int bone) => anchors[bone] != null || mounts[bone] != null;

    /// <summary>For a bone that follows a joint: its rotation in the model's space.</summary>
    public Quat RotationOf(int bone, JointPose[] worldPose) => worldPose[jointOf[bone]].Rotation * corrections[bone];

    /// <summary>For a bone that moves: its position in the model's space.</summary>
    public Vec3 PositionOf(int bone, JointPose[] worldPose) {
      Mount mount = mounts[bone];
      if (mount != null) {
        return PositionOf(mount.Carrier, worldPose) + RotationOf(mount.Carrier, worldPose) * mount.Offset +
               mount.Displacement(worldPose) * Scale;
      }
      var sum = new Vec3();
      foreach (int joint in anchors[bone]) sum += worldPose[joint].Position;
      return sum * (Scale / anchors[bone].Length) + up * lift + worldPose[jointOf[bone]].Rotation * fromAnchor[bone];
    }

    void FitByName(Description description) {
      JointPose[] rest = InWorld(description, description.RestPose);
      Pair(Enumerable.Range(0, rig.Count).Select(joint => Tuple.Create(model.Find(rig.Names[joint]), joint)));
      int[] driven = Driven().ToArray();
      if (driven.Length == 0) return;
      Func<int, Vec3> inModel = bone => bones[bone].Rest.Position - bones[driven[0]].Rest.Position;
      Func<int, Vec3> inRig = bone => rest[jointOf[bone]].Position - rest[jointOf[driven[0]]].Position;
      Scale = Ratio(driven.Sum(bone => inModel(bone).Length), driven.Sum(bone => inRig(bone).Length));
      double tolerance = ExactTolerance * driven.Max(bone => inModel(bone).Length);
      bool isExact = driven.Select(bone => jointOf[bone]).Distinct().Count() == rig.Count &&
                     driven.All(bone => (inModel(bone) - inRig(bone) * Scale).Length <= tolerance);
      Fit = isExact ? Fit.Exact : Fit.Names;
      foreach (int bone in driven) {
        corrections[bone] = rest[jointOf[bone]].Rotation.Inverse * bones[bone].Rest.Rotation;
        int[] above = model.Chain(-1, bone).Where(link => link != bone && jointOf[link] >= 0).ToArray();
        if (isExact || above.Length == 0) anchors[bone] = new[] { jointOf[bone] };
        else mounts[bone] = MountOn(above.Last(), bone, description);
      }
    }

    Mount MountOn(int carrier, int bone, Description description) => new Mount {
      Carrier = carrier,
      Offset = bones[carrier].Rest.Rotation.Inverse * (bones[bone].Rest.Position - bones[carrier].Rest.Position),
      Sliders = rig.Chain(jointOf[carrier], jointOf[bone]),
      Rig = description,
    };

    void FitHumanoid(Humanoid source, Humanoid target, JointPose[] tPose) {
      Fit = Fit.Humanoid;
      Pair(Spread(target.Spine, source.Spine).Concat(Spread(target.Neck, source.Neck))
               .Concat(target.FixedRoles.Select(role => Tuple.Create(target[role], source[role]))));
      Func<string, Vec3> inRig = role => tPose[source[role]].Position;
      Func<string, Vec3> inModel = role => bones[target[role]].Rest.Position;

      Quat facing = TurnAboutUp(inModel("LeftUpperLeg") - inModel("RightUpperLeg"),
                                inRig("LeftUpperLeg") - inRig("RightUpperLeg"));
      Quat[] toTPose = Straighten(target, facing, inModel, inRig);
      foreach (int bone in Driven()) {
        corrections[bone] = tPose[jointOf[bone]].Rotation.Inverse * toTPose[bone] * bones[bone].Rest.Rotation;
      }

      // Rigs put their hips at any height, so it is the tops of the legs that are lined up.
      int hips = target["Hips"];
      Scale = Ratio(LegLength(inModel), LegLength(inRig));
      Array.Clear(anchors, 0, anchors.Length);
      Array.Clear(mounts, 0, mounts.Length);
      anchors[hips] = new[] { source["LeftUpperLeg"], source["RightUpperLeg"] };
      Vec3 pelvis = (inModel("LeftUpperLeg") + inModel("RightUpperLeg")) * 0.5;
      fromAnchor[hips] = tPose[jointOf[hips]].Rotation.Inverse * (facing * (inModel("Hips") - pelvis));
      if (StandsOnOrigin(inModel, target["LeftToes"] >= 0 ? "LeftToes" : "LeftFoot")) {
        lift = AnkleHeight(inModel) - Scale * AnkleHeight(inRig);
      } else if (source["LeftToes"] >= 0 && target["LeftToes"] >= 0) {
        lift = AnkleAboveToes(inModel) - Scale * AnkleAboveToes(inRig);
      }
    }

    /// <summary>If so, the model shows how high its ankles are above its soles, which its toe joints do not.</summary>
    bool StandsOnOrigin(Func<string, Vec3> inModel, string lowestRole) {
      double leg = LegLength(inModel) / 2;
      return Vec3.Dot(inModel(lowestRole), up) >= -LowestToe * leg && AnkleHeight(inModel) < HighestAnkle * leg;
    }

    /// <summary>How each bone turns from the model's rest, such as an A-pose, into the rig's T-pose.</summary>
    Quat[] Straighten(Humanoid target, Quat facing, Func<string, Vec3> inModel, Func<string, Vec3> inRig) {
      Quat[] turns = Enumerable.Repeat(facing, bones.Count).ToArray();
      Action<string, Quat> turnFrom = (role, turn) => {
        foreach (int bone in model.Below(target[role]).Concat(new[] { target[role] })) turns[bone] = turn;
      };
      foreach (string side in Humanoid.Sides) {
        foreach (string[] limb in Humanoid.Limbs) {
          for (int link = 0; link < 2; link++) {
            string start = side + limb[link], end = side + limb[link + 1];
            Quat turn = turns[target[start]];
            turnFrom(start, Quat.Between(turn * (inModel(end) - inModel(start)), inRig(end) - inRig(start)) * turn);
          }
        }
        turnFrom(side + "Foot", facing);  // It was flat on the ground already.
      }
      return turns;
    }

    /// <summary>Takes pairs of a bone and a joint. Later ones win, and the user's own choices come last.</summary>
    void Pair(IEnumerable<Tuple<int, int>> pairs) {
      for (int bone = 0; bone < bones.Count; bone++) jointOf[bone] = -1;
      var chosen = Enumerable.Range(0, bones.Count).Select(bone => Tuple.Create(bone, ChosenJoint(bone)));
      foreach (var pair in pairs.Concat(chosen).Where(pair => pair.Item1 >= 0 && pair.Item2 >= 0)) {
        jointOf[pair.Item1] = pair.Item2;
      }
    }

    /// <summary>Pairs each bone of a chain with the joint that is as far along the other.</summary>
    static IEnumerable<Tuple<int, int>> Spread(List<int> bones, List<int> joints) =>
        bones.Where(_ => joints.Count > 0)
            .Select((bone, place) => Tuple.Create(bone, joints[((place + 1) * joints.Count - 1) / bones.Count]));

    int ChosenJoint(int bone) {
      string name = bones[bone].Joint;
      if (string.IsNullOrEmpty(name)) return -1;
      int joint = rig.Find(name);
      if (joint < 0) throw new ArgumentException($"the rig has no joint \"{name}\" for \"{bones[bone].Name}\"");
      return joint;
    }

    /// <summary>A chosen pair shares its role, so a hand is found on both sides if either name tells of it.</summary>
    Dictionary<string, int> KnownJoints() {
      var known = new Dictionary<string, int>();
      foreach (int bone in Enumerable.Range(0, bones.Count).Where(bone => ChosenJoint(bone) >= 0)) {
        string role = bones[bone].Role ?? Humanoid.LandmarkOf(bones[bone].Name);
        if (role != null) known[role] = ChosenJoint(bone);
      }
      return known;
    }

    /// <summary>If nothing else tells the bones' roles, each takes that of the joint with its name.</summary>
    Humanoid FindModelsHumanoid(Humanoid source) {
      Dictionary<string, int> known = KnownBones(source);
      Humanoid found = Humanoid.Find(model, known);
      if (found != null) return found;
      foreach (string role in source.Roles.Except(known.Keys).ToArray()) {
        int namesake = model.Find(rig.Names[source[role]]);
        if (namesake >= 0) known[role] = namesake;
      }
      return Humanoid.Find(model, known);
    }

    Dictionary<string, int> KnownBones(Humanoid source) {
      var known = new Dictionary<string, int>();
      for (int bone = 0; bone < bones.Count; bone++) {
        int joint = ChosenJoint(bone);
        string role = bones[bone].Role ?? source.Roles.FirstOrDefault(played => source[played] == joint);
        if (role != null) known[role] = bone;
      }
      return known;
    }

    IEnumerable<int> Driven() => Enumerable.Range(0, bones.Count).Where(bone => jointOf[bone] >= 0);

    Quat TurnAboutUp(Vec3 from, Vec3 to) =>
        Quat.About(up, Math.Atan2(Vec3.Dot(Vec3.Cross(from, to), up), Vec3.Dot(from.Across(up), to)));

    double AnkleHeight(Func<string, Vec3> at) => Vec3.Dot(at("LeftFoot") + at("RightFoot"), up) / 2;

    double AnkleAboveToes(Func<string, Vec3> at) => Vec3.Dot(at("LeftFoot") - at("LeftToes"), up);

    static double LegLength(Func<string, Vec3> at) => Humanoid.Sides.Sum(side =>
        (at(side + "UpperLeg") - at(side + "LowerLeg")).Length + (at(side + "LowerLeg") - at(side + "Foot")).Length);

    static double Ratio(double a, double b) => a > 0 && b > 0 ? a / b : 1;

    static JointPose[] InWorld(Description description, IEnumerable<JointPose> localPose) {
      JointPose[] pose = localPose.ToArray();
      description.ToWorld(pose);
      return pose;
    }

    /// <summary>Where a bone sits on the nearest bone above it that follows a joint.</summary>
    sealed class Mount {
      public int Carrier;
      public Vec3 Offset;  // At rest, in the carrier's frame.
      public List<int> Sliders;  // The joints below the carrier's, down to the bone's own.
      public Description Rig;

      /// <summary>How far those joints have slid from their rest offsets, in the world.</summary>
      public Vec3 Displacement(JointPose[] worldPose) {
        var sum = new Vec3();
        foreach (int joint in Sliders) {
          JointPose parent = worldPose[Rig.Joints[joint].Parent];
          sum += worldPose[joint].Position - parent.Position - parent.Rotation * Rig.RestPose[joint].Position;
        }
        return sum;
      }
    }
  }
}
