using System.Collections.Generic;
using UnityEngine;

namespace Mocapd.Unity {
  /// <summary>Shows a character with no model: a child for each joint, with a box around its segment.</summary>
  [AddComponentMenu("mocapd/Mocapd Mannequin"), DisallowMultipleComponent]
  public sealed class MocapdMannequin : MocapdReceiver {
    readonly List<Transform> joints = new List<Transform>();

    /// <summary>In the description's order. They are made anew for each rig.</summary>
    public IReadOnlyList<Transform> Joints => joints;

    protected override void Bind(Description description) {
      foreach (Transform joint in joints) Destroy(joint.gameObject);
      joints.Clear();
      foreach (RigJoint source in description.Joints) {
        Transform joint = new GameObject(source.Name).transform;
        joint.SetParent(transform, false);
        joints.Add(joint);

        GameObject box = GameObject.CreatePrimitive(PrimitiveType.Cube);
        Destroy(box.GetComponent<Collider>());
        box.transform.SetParent(joint, false);
        box.transform.localPosition = ((source.BoxLow + source.BoxHigh) * 0.5).ToUnity();
        box.transform.localScale = (source.BoxHigh - source.BoxLow).ToUnity();
      }
    }

    protected override void Apply(JointPose[] pose) {
      for (int joint = 0; joint < joints.Count; joint++) {
        joints[joint].localPosition = pose[joint].Position.ToUnity();
        joints[joint].localRotation = pose[joint].Rotation.ToUnity();
      }
    }
  }
}
