using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Mocapd {
  /// <summary>
  /// Which part of a hierarchy plays which role, such as LeftUpperArm. A stream's description says so. For a model,
  /// hands, feet and the head are found by name, and the rest by where they lie between those, since LeftShoulder is a
  /// collar in one rig and an upper arm in another.
  /// </summary>
  sealed class Humanoid {
    public static readonly string[] Sides = { "Left", "Right" };
    public static readonly string[][] Limbs = {
      new[] { "UpperLeg", "LowerLeg", "Foot" }, new[] { "UpperArm", "LowerArm", "Hand" },
    };

    static readonly string[] SpineRoles = { "Spine", "Chest", "UpperChest" };
    static readonly string[] Landmarks = { "LeftFoot", "RightFoot", "LeftHand", "RightHand", "Head" };
    static readonly string[] Knuckles = { "Proximal", "Intermediate", "Distal" };
    static readonly Dictionary<string, string> Fingers = new Dictionary<string, string> {
      ["Thumb"] = "thumb|finger 1 [1-3]", ["Index"] = "index|finger 2 [1-3]", ["Middle"] = "mid|finger 3 [1-3]",
      ["Ring"] = "ring|finger 4 [1-3]", ["Little"] = "pink|little|finger 5 [1-3]",
    };
    static readonly Regex Side = new Regex(@"\b(l(eft)?|r(ight)?)(\b|(?=foot|ankle|hand|wrist))");
    static readonly Regex Filler = new Regex(@"\b([0-9]+|jnt|joint|bone)\b");
    static readonly Regex Landmark = new Regex(@"^(?!.*\bik\b).*\b((?<foot>foot|ankle)|(?<hand>hand|wrist)|head) *$");

    readonly Hierarchy tree;
    readonly Dictionary<string, int> roles;

    Humanoid(Hierarchy tree, IDictionary<string, int> known) {
      this.tree = tree;
      roles = new Dictionary<string, int>(known);
    }

    public IEnumerable<string> Roles => roles.Keys;

    /// <summary>Without the spine's and the neck's, which mean other places in chains of other lengths.</summary>
    public IEnumerable<string> FixedRoles => Roles.Except(SpineRoles).Where(role => role != "Neck");

    /// <summary>From above the hips to the top of the chest.</summary>
    public List<int> Spine { get; private set; }

    /// <summary>From above the spine to the head.</summary>
    public List<int> Neck { get; private set; }

    /// <summary>The index of what plays a role, or -1.</summary>
    public int this[string role] => roles.TryGetValue(role, out int index) ? index : -1;

    /// <summary>Completes the roles that are known. Null unless there are hips, two legs and two arms.</summary>
    public static Humanoid Find(Hierarchy tree, IDictionary<string, int> known) {
      var humanoid = new Humanoid(tree, known);
      return humanoid.Complete() ? humanoid : null;
    }

    /// <summary>Takes each joint's role, or "", and guesses nothing. Null if the hips or a limb are left out.</summary>
    public static Humanoid FromMap(Hierarchy tree, IReadOnlyList<string> map) {
      var humanoid = new Humanoid(tree, new Dictionary<string, int>());
      for (int index = 0; index < map.Count; index++) {
        if (map[index] != "") humanoid.Fill(map[index], new[] { index });
      }
      IEnumerable<string> limbRoles = Sides.SelectMany(side => Limbs.SelectMany(limb => limb), string.Concat);
      if (humanoid["Hips"] < 0 || limbRoles.Any(role => humanoid[role] < 0)) return null;
      humanoid.Spine = humanoid.ChainThrough(humanoid["Hips"], SpineRoles);
      humanoid.Neck = humanoid.ChainThrough(humanoid.Spine.DefaultIfEmpty(humanoid["Hips"]).Last(), "Neck", "Head");
      return humanoid;
    }

    /// <summary>The hand, foot or head that a name speaks of, or null.</summary>
    public static string LandmarkOf(string name) {
      string words = Filler.Replace(Hierarchy.Split(name), "");
      Match side = Side.Match(words), part = Landmark.Match(Side.Replace(words, ""));
      if (!part.Success) return null;
      string limb = part.Groups["foot"].Success ? "Foot" : part.Groups["hand"].Success ? "Hand" : null;
      if (limb == null) return side.Success ? null : "Head";
      return side.Success ? Sides[side.Value[0] == 'l' ? 0 : 1] + limb : null;
    }

    /// <summary>The way down from below <c>top</c>. It steps over any gap, since a rig may be in pieces.</summary>
    List<int> ChainThrough(int top, params string[] stops) {
      var chain = new List<int>();
      foreach (int stop in stops.Select(role => this[role]).Where(index => index >= 0)) {
        chain.AddRange(tree.Chain(top, stop).DefaultIfEmpty(stop));
        top = stop;
      }
      return chain;
    }

    bool Complete() {
      foreach (string role in Landmarks) {
        // A mesh or a handle can have such a name too, but does not hang at the end of a limb.
        Fill(role, Enumerable.Range(0, tree.Count).Where(
            index => LandmarkOf(tree.Names[index]) == role && tree.Chain(-1, index).Count > (role == "Head" ? 2 : 3)));
      }
      int pelvis = tree.Fork(this["LeftFoot"], this["RightFoot"]);
      int chest = tree.Fork(this["LeftHand"], this["RightHand"]);
      if (tree.Fork(pelvis, chest) < 0) return false;
      Fill("Hips", new[] { tree.Fork(pelvis, chest) });
      Fill("Head", tree.Below(chest).Where(index => IsNamed(index, "neck")).Reverse());  // Some rigs end there.
      DivideTrunk(chest);
      foreach (string side in Sides) {
        if (!FillLimb(pelvis, side + "UpperLeg", side + "LowerLeg", side + "Foot")) return false;
        if (!FillLimb(chest, side + "UpperArm", side + "LowerArm", side + "Hand")) return false;
        int upperArm = this[side + "UpperArm"];
        Fill(side + "Shoulder", tree.Chain(chest, upperArm).Where(index => index != upperArm && !IsHelper(index)));
        Fill(side + "Toes", tree.Below(this[side + "Foot"]).Where(index => IsNamed(index, "toe|ball")));
        FillFingers(side);
      }
      return true;
    }

    /// <summary>3ds Max hangs the arms from the neck, which the server's map does not count as spine.</summary>
    void DivideTrunk(int armsFork) {
      Spine = tree.Chain(this["Hips"], armsFork);
      if (Spine.Count > 1 && (armsFork == this["Neck"] || IsNamed(armsFork, "neck"))) Spine.Remove(armsFork);
      Neck = tree.Chain(Spine.DefaultIfEmpty(armsFork).Last(), this["Head"]);
    }

    bool FillLimb(int trunk, string upper, string lower, string end) {
      List<int> links = tree.Chain(trunk, this[end]).Where(index => index != this[end]).ToList();
      List<int> bones = links.Where((index, place) => !IsHelper(index) && !IsLaterPart(links, place)).ToList();
      if (bones.Count < 2) bones = links;
      if (bones.Count < 2) return false;
      Fill(upper, bones.Skip(bones.Count - 2));
      Fill(lower, bones.Skip(bones.Count - 1));
      return true;
    }

    void FillFingers(string side) {
      List<int> hand = tree.Below(this[side + "Hand"])
          .Where(index => !IsHelper(index) && !IsNamed(index, "in ?hand|metacarp|palm")).ToList();
      foreach (KeyValuePair<string, string> finger in Fingers) {
        for (int knuckle = 0; knuckle < Knuckles.Length; knuckle++) {
          Fill(side + finger.Key + Knuckles[knuckle], hand.Where(index => IsNamed(index, finger.Value)).Skip(knuckle));
        }
      }
    }

    void Fill(string role, IEnumerable<int> candidates) {
      if (roles.ContainsKey(role)) return;
      foreach (int index in candidates.Take(1)) roles[role] = index;
    }

    bool IsNamed(int index, string pattern) => Regex.IsMatch(tree.Words[index], pattern);

    bool IsHelper(int index) =>
        IsNamed(index, "twist|roll") || tree.Names[index].StartsWith("__", StringComparison.Ordinal);

    /// <summary>As upperarm02 is of upperarm01.</summary>
    bool IsLaterPart(List<int> chain, int place) => place > 0 && StemOf(chain[place]) == StemOf(chain[place - 1]);

    string StemOf(int index) => Filler.Replace(tree.Words[index], "").Replace(" ", "");
  }
}
