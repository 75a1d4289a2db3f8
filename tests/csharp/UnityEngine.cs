// A stand-in for the few UnityEngine types that the package uses, written from Unity's scripting reference.
// Its arithmetic is System.Numerics', so it shares none with the client. Scale must be uniform.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using N = System.Numerics;

namespace UnityEngine {
  public struct Vector3 {
    public float x, y, z;

    public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }

    internal Vector3(N.Vector3 v) : this(v.X, v.Y, v.Z) { }
    internal N.Vector3 Value => new N.Vector3(x, y, z);
  }

  public struct Quaternion {
    public float x, y, z, w;

    public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
    public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(a.Value * b.Value);
    public static Quaternion Inverse(Quaternion q) => new Quaternion(N.Quaternion.Inverse(q.Value));

    Quaternion(N.Quaternion q) : this(q.X, q.Y, q.Z, q.W) { }
    internal N.Quaternion Value => new N.Quaternion(x, y, z, w);
  }

  public class Object {
    public virtual string name { get; set; }

    public static void Destroy(Object target) => (target as GameObject)?.transform.SetParent(null, false);
  }

  public enum PrimitiveType { Cube }

  public sealed class GameObject : Object {
    internal readonly List<Component> Components = new List<Component>();

    public GameObject(string name) {
      this.name = name;
      transform = AddComponent<Transform>();
    }

    public Transform transform { get; }
    public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();

    public static GameObject CreatePrimitive(PrimitiveType type) {
      var primitive = new GameObject(type.ToString());
      primitive.AddComponent<MeshRenderer>().sharedMaterial = Player.MakeMaterial("Default-Material");
      return primitive;
    }

    public T AddComponent<T>() where T : Component, new() {
      var component = new T { gameObject = this };
      Components.Add(component);
      return component;
    }
  }

  public class Component : Object {
    public GameObject gameObject { get; internal set; }
    public Transform transform => gameObject.transform;
    public override string name => gameObject.name;

    public T GetComponentInChildren<T>() =>
        gameObject.Components.OfType<T>()
            .Concat(transform.Children.Select(child => child.GetComponentInChildren<T>()))
            .FirstOrDefault(found => found != null);

    public T[] GetComponentsInChildren<T>(bool includeInactive) =>
        gameObject.Components.OfType<T>()
            .Concat(transform.Children.SelectMany(child => child.GetComponentsInChildren<T>(includeInactive)))
            .ToArray();
  }

  public sealed class Transform : Component {
    internal readonly List<Transform> Children = new List<Transform>();
    Transform parent;

    public Vector3 localPosition { get; set; }
    public Quaternion localRotation { get; set; } = new Quaternion(0, 0, 0, 1);
    public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);
    public int childCount => Children.Count;

    public Vector3 position {
      get { return parent?.TransformPoint(localPosition) ?? localPosition; }
      set { localPosition = parent?.InverseTransformPoint(value) ?? value; }
    }

    public Quaternion rotation {
      get { return parent == null ? localRotation : parent.rotation * localRotation; }
      set { localRotation = parent == null ? value : Quaternion.Inverse(parent.rotation) * value; }
    }

    public Transform GetChild(int index) => Children[index];

    public void SetParent(Transform newParent, bool worldPositionStays) {
      if (worldPositionStays) throw new NotSupportedException();
      parent?.Children.Remove(this);
      parent = newParent;
      parent?.Children.Add(this);
    }

    public Vector3 TransformPoint(Vector3 point) {
      N.Vector3 turned = N.Vector3.Transform(point.Value * localScale.Value, localRotation.Value);
      var inParent = new Vector3(localPosition.Value + turned);
      return parent?.TransformPoint(inParent) ?? inParent;
    }

    public Vector3 InverseTransformPoint(Vector3 point) {
      N.Vector3 shifted = (parent?.InverseTransformPoint(point) ?? point).Value - localPosition.Value;
      return new Vector3(N.Vector3.Transform(shifted, Quaternion.Inverse(localRotation).Value) / localScale.Value);
    }
  }

  /// <summary>A blend shape is a list of frames, each with the weight at which it shows in full.</summary>
  public sealed class Mesh : Object {
    readonly List<string> names = new List<string>();
    readonly List<List<float>> frameWeights = new List<List<float>>();

    public int blendShapeCount => names.Count;
    public string GetBlendShapeName(int shapeIndex) => names[shapeIndex];
    public int GetBlendShapeFrameCount(int shapeIndex) => frameWeights[shapeIndex].Count;
    public float GetBlendShapeFrameWeight(int shapeIndex, int frameIndex) => frameWeights[shapeIndex][frameIndex];

    public void AddBlendShapeFrame(string shapeName, float frameWeight, Vector3[] deltaVertices, Vector3[] deltaNormals,
                                   Vector3[] deltaTangents) {
      if (names.LastOrDefault() != shapeName) {
        names.Add(shapeName);
        frameWeights.Add(new List<float>());
      }
      frameWeights.Last().Add(frameWeight);
    }
  }

  public class SkinnedMeshRenderer : Component {
    readonly Dictionary<int, float> weights = new Dictionary<int, float>();

    public Mesh sharedMesh { get; set; }
    public float GetBlendShapeWeight(int index) => weights.TryGetValue(index, out float weight) ? weight : 0;
    public void SetBlendShapeWeight(int index, float value) => weights[index] = value;
  }

  /// <summary>Scripts cannot make or copy one here, so code that could leak a material does not compile.</summary>
  public sealed class Material : Object {
    internal Material() { }
  }

  public sealed class MeshRenderer : Component {
    public Material sharedMaterial { get; set; }
  }

  public static class Resources {
    public static T Load<T>(string path) where T : Object =>
        Player.ResourceAssets.OfType<T>().FirstOrDefault(asset => asset.name == path);
  }

  public class MonoBehaviour : Component { }
  public class Collider : Component { }

  public enum HumanBodyBones {
    Hips, LeftUpperLeg, RightUpperLeg, LeftLowerLeg, RightLowerLeg, LeftFoot, RightFoot, Spine, Chest, Neck, Head,
    LeftShoulder, RightShoulder, LeftUpperArm, RightUpperArm, LeftLowerArm, RightLowerArm, LeftHand, RightHand,
    LeftToes, RightToes, UpperChest, LastBone,
  }

  public class Animator : Component {
    internal readonly Dictionary<string, Transform> Bones = new Dictionary<string, Transform>();

    public bool isHuman => Bones.Count > 0;

    public Transform GetBoneTransform(HumanBodyBones role) {
      if (!isHuman || role >= HumanBodyBones.LastBone) throw new InvalidOperationException();
      return Bones.TryGetValue(role.ToString(), out Transform bone) ? bone : null;
    }
  }

  public static class Debug {
    public static void LogWarning(object message, Object context) => Console.Error.WriteLine("warning: " + message);
    public static void LogError(object message, Object context) => Console.Error.WriteLine("error: " + message);
  }

  public sealed class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }
  public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
  public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
  public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
  public sealed class DisallowMultipleComponent : Attribute { }

  // Unity has these too. They are here so that a clash with one of the package's names fails to compile.
  public class Joint : Component { }
  public class Avatar : Object { }
  public struct Pose { }
}

/// <summary>What the editor and the player do, and scripts cannot.</summary>
public static class Player {
  /// <summary>What the build took from Resources folders.</summary>
  public static readonly List<UnityEngine.Object> ResourceAssets = new List<UnityEngine.Object>();

  public static UnityEngine.Material MakeMaterial(string name) => new UnityEngine.Material { name = name };

  public static void Send(UnityEngine.MonoBehaviour script, string message) =>
      script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(script, null);

  public static void MapBone(UnityEngine.Animator animator, string role, UnityEngine.Transform bone) =>
      animator.Bones[role] = bone;
}
