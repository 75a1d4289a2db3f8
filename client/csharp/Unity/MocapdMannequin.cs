using System.Collections.Generic;
using UnityEngine;

namespace Mocapd.Unity {
  /// <summary>Shows a character with no model: a child for each joint, with a box around its segment.</summary>
  [AddComponentMenu("mocapd/Mocapd Mannequin"), DisallowMultipleComponent]
  public sealed class MocapdMannequin : MocapdReceiver {
    // A built player has all that is in a Resources folder. It may lack a pipeline's own default material and shader.
    const string DefaultMaterial = "MocapdMannequin";

    [Header("Appearance")]
    [Tooltip("Empty gives a plain grey that every render pipeline can draw.")]
    public Material material;

    readonly List<Transform> joints = new List<Transform>();
    readonly List<MeshRenderer> boxes = new List<MeshRenderer>();
    Material applied;  // What `material` was when the boxes last took it.

    /// <summary>In the description's order. They are made anew for each rig.</summary>
    public IReadOnlyList<Transform> Joints => joints;

    protected override void Bind(Description description) {
      foreach (Transform joint in joints) Destroy(joint.gameObject);
      joints.Clear();
      boxes.Clear();
      foreach (RigJoint source in description.Joints) {
        Transform joint = new GameObject(source.Name).transform;
        joint.SetParent(transform, false);
        joints.Add(joint);

        GameObject box = GameObject.CreatePrimitive(PrimitiveType.Cube);
        Destroy(box.GetComponent<Collider>());
        box.transform.SetParent(joint, false);
        box.transform.localPosition = ((source.BoxLow + source.BoxHigh) * 0.5).ToUnity();
        box.transform.localScale = (source.BoxHigh - source.BoxLow).ToUnity();
        boxes.Add(box.GetComponent<MeshRenderer>());
      }
      ApplyMaterial();
    }

    protected override void Apply(JointPose[] pose) {
      if (material != applied) ApplyMaterial();
      for (int joint = 0; joint < joints.Count; joint++) {
        joints[joint].localPosition = pose[joint].Position.ToUnity();
        joints[joint].localRotation = pose[joint].Rotation.ToUnity();
      }
    }

    /// <summary>The boxes share an asset, so no material is made that would have to be destroyed.</summary>
    void ApplyMaterial() {
      applied = material;
      Material shown = material != null ? material : Resources.Load<Material>(DefaultMaterial);
      foreach (MeshRenderer box in boxes) {
        if (box != null) box.sharedMaterial = shown;
      }
    }
  }
}
