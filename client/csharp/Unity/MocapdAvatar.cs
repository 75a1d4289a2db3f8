using System;
using System.Collections.Generic;
using UnityEngine;

namespace Mocapd.Unity {
  /// <summary>
  /// Drives the bones and the blend shapes below it. Put it on the root of a model that stands upright in its rest
  /// pose.
  /// </summary>
  [AddComponentMenu("mocapd/Mocapd Avatar"), DisallowMultipleComponent]
  public sealed class MocapdAvatar : MocapdReceiver {
    [Serializable]
    public sealed class Link {
      public string joint;
      public Transform bone;
    }

    [Header("Model")]
    [Tooltip("Pairs that the names do not tell. For a humanoid, start with the hands, the feet and the head.")]
    public List<Link> links = new List<Link>();

    readonly List<Transform> transforms = new List<Transform>();
    readonly List<ModelBone> bones = new List<ModelBone>();
    readonly List<JointPose> localRest = new List<JointPose>();
    readonly BlendShapes blendShapes = new BlendShapes();

    /// <summary>How the model follows the rig. Null before the first frame, or if it cannot.</summary>
    public Retargeter Retargeter { get; private set; }

    protected override void Bind(Description description) {
      blendShapes.Bind(description, GetComponentsInChildren<SkinnedMeshRenderer>(true));
      ReturnToRest();
      for (int bone = 0; bone < bones.Count; bone++) {
        bones[bone].Joint = links.Find(link => link.bone != null && link.bone == transforms[bone])?.joint;
      }
      try {
        Retargeter = new Retargeter(description, bones);
      } catch (ArgumentException error) {
        Retargeter = null;
        Debug.LogError(ForConsole(error.Message + "; see the avatar's Links"), this);
      }
    }

    protected override void Apply(JointPose[] pose) {
      blendShapes.Apply(Curves);
      if (Retargeter == null) return;
      Quaternion stage = transform.rotation;
      for (int index = 0; index < transforms.Count; index++) {
        Transform bone = transforms[index];
        if (Retargeter.JointOf(index) < 0 || bone == null) continue;
        bone.rotation = stage * Retargeter.RotationOf(index, pose).ToUnity();
        if (Retargeter.Moves(index)) {
          bone.position = transform.TransformPoint(Retargeter.PositionOf(index, pose).ToUnity());
        }
      }
    }

    // The rest pose is read here, before any animation has moved it.
    void Awake() {
      AddChildren(transform, -1);
      Animator animator = GetComponentInChildren<Animator>();
      if (animator == null || !animator.isHuman) return;
      for (var role = HumanBodyBones.Hips; role < HumanBodyBones.LastBone; role++) {
        int bone = transforms.IndexOf(animator.GetBoneTransform(role));
        if (bone >= 0) bones[bone].Role = role.ToString();
      }
    }

    void AddChildren(Transform parent, int parentIndex) {
      for (int index = 0; index < parent.childCount; index++) {
        Transform child = parent.GetChild(index);
        var rest = new JointPose(transform.InverseTransformPoint(child.position).ToMocapd(),
                                 (Quaternion.Inverse(transform.rotation) * child.rotation).ToMocapd());
        transforms.Add(child);
        bones.Add(new ModelBone { Name = child.name, Parent = parentIndex, Rest = rest });
        localRest.Add(new JointPose(child.localPosition.ToMocapd(), child.localRotation.ToMocapd()));
        AddChildren(child, bones.Count - 1);
      }
    }

    /// <summary>The next rig may drive fewer bones than the last.</summary>
    void ReturnToRest() {
      for (int bone = 0; Retargeter != null && bone < bones.Count; bone++) {
        if (Retargeter.JointOf(bone) < 0 || transforms[bone] == null) continue;
        transforms[bone].localPosition = localRest[bone].Position.ToUnity();
        transforms[bone].localRotation = localRest[bone].Rotation.ToUnity();
      }
    }
  }
}
