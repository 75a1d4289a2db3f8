namespace Mocapd {
  /// <summary>A bone of the user's model.</summary>
  public sealed class ModelBone {
    public string Name { get; set; } = "";

    /// <summary>An index that is lower than this bone's own, or -1.</summary>
    public int Parent { get; set; } = -1;

    /// <summary>In the model's space and not the parent's. The model stands upright in the stream's axes.</summary>
    public JointPose Rest { get; set; }

    /// <summary>Its part in a humanoid if the engine knows it, by Unity's names, such as LeftUpperArm.</summary>
    public string Role { get; set; }

    /// <summary>The joint that it must follow, where the names do not tell.</summary>
    public string Joint { get; set; }
  }
}
