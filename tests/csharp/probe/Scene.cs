using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using Mocapd;
using Mocapd.Unity;
using UnityEngine;
using static Report;

/// <summary>Builds a scene around one of the package's components, and plays it.</summary>
static class Scene {
  static void Main(string[] arguments) {
    Json task = ReadTask(arguments[1]);
    Transform root = Make(task["place"], null);
    var bones = new List<Transform>();
    MocapdReceiver receiver = task["bones"] == null
        ? root.gameObject.AddComponent<MocapdMannequin>()
        : (MocapdReceiver)MakeAvatar(task, root, bones);
    Configure(receiver, task["settings"]);
    var mannequin = receiver as MocapdMannequin;
    foreach (Json name in task["settings"]["resources"]?.Items ?? new Json[0]) {
      Player.ResourceAssets.Add(Player.MakeMaterial((string)name));
    }
    MoveCamera(receiver, task["settings"]["camera"]);
    Player.Send(receiver, "Awake");
    Player.Send(receiver, "OnEnable");
    for (int updates = 0; updates < 20000; updates++) {
      if (task["settings"]["material_file"] != null) ChooseMaterial(mannequin, task["settings"]["material_file"]);
      MoveCamera(receiver, task["settings"]["camera"]);
      Player.Send(receiver, "LateUpdate");
      Print(Describe(receiver, mannequin?.Joints ?? bones));
      Thread.Sleep(10);
    }
  }

  static void Configure(MocapdReceiver receiver, Json settings) {
    receiver.host = (string)settings["host"];
    receiver.port = (int)settings["port"];
    receiver.character = (string)settings["character"] ?? "";
    receiver.token = (string)settings["token"] ?? "";
    receiver.interpolate = (bool)(settings["interpolate"] ?? true);
    receiver.rateDivisor = (int)(settings["rate_divisor"] ?? 1);
    receiver.packedRotations = (bool)(settings["packed_rotations"] ?? false);
  }

  /// <summary>The file holds a material's name, or nothing, and the test changes it while the scene plays.</summary>
  static void ChooseMaterial(MocapdMannequin mannequin, Json file) {
    string name = File.ReadAllText((string)file);
    if (name != mannequin.material?.name) mannequin.material = name == "" ? null : Player.MakeMaterial(name);
  }

  /// <summary>The file holds a position and a radius, and the test changes it while the scene plays.</summary>
  static void MoveCamera(MocapdReceiver receiver, Json file) {
    if (file == null) return;
    float[] numbers = ReadTask((string)file).Items.Select(number => (float)(double)number).ToArray();
    receiver.vicinityCentre = receiver.vicinityCentre ?? new GameObject("Camera").transform;
    receiver.vicinityCentre.position = new Vector3(numbers[0], numbers[1], numbers[2]);
    receiver.vicinityRadius = numbers[3];
  }

  static MocapdAvatar MakeAvatar(Json task, Transform root, List<Transform> bones) {
    Transform armature = Make(task["armature"], root);
    foreach (Json bone in task["bones"].Items) {
      bones.Add(Make(bone, (int)bone["parent"] < 0 ? armature : bones[(int)bone["parent"]]));
    }
    foreach (Json mesh in task["meshes"].Items) AddMesh(mesh, bones.Last());
    var animator = root.gameObject.AddComponent<Animator>();
    foreach (var role in task["roles"].Members) Player.MapBone(animator, role.Key, Named(bones, role.Value));
    var avatar = root.gameObject.AddComponent<MocapdAvatar>();
    foreach (var link in task["links"].Members) {
      avatar.links.Add(new MocapdAvatar.Link { joint = link.Key, bone = Named(bones, link.Value) });
    }
    return avatar;
  }

  /// <summary>Each shape has two frames. A mesh with no shapes is a renderer whose mesh is missing.</summary>
  static void AddMesh(Json source, Transform parent) {
    var renderer = new GameObject("Mesh").AddComponent<SkinnedMeshRenderer>();
    renderer.transform.SetParent(parent, false);
    float full = (float)(double)(source["full_weight"] ?? 100);
    foreach (var shape in source["shapes"].Members) {
      Mesh mesh = renderer.sharedMesh = renderer.sharedMesh ?? new Mesh();
      mesh.AddBlendShapeFrame(shape.Key, full / 2, null, null, null);
      mesh.AddBlendShapeFrame(shape.Key, full, null, null, null);
      renderer.SetBlendShapeWeight(mesh.blendShapeCount - 1, full * (float)(double)shape.Value);
    }
  }

  /// <summary>By name, as shares of the last frame's weight.</summary>
  static Json WeightsOf(SkinnedMeshRenderer renderer) {
    var weights = new Json();
    Mesh mesh = renderer.sharedMesh;
    for (int shape = 0; shape < mesh?.blendShapeCount; shape++) {
      double full = mesh.GetBlendShapeFrameWeight(shape, 1);
      weights[mesh.GetBlendShapeName(shape)] = renderer.GetBlendShapeWeight(shape) / full;
    }
    return weights;
  }

  static Transform Named(List<Transform> bones, Json name) => bones.Find(bone => bone.name == (string)name);

  static Transform Make(Json node, Transform parent) {
    float[] numbers = node["position"].Items.Concat(node["rotation"].Items).Select(n => (float)(double)n).ToArray();
    float scale = (float)(double)node["scale"];
    Transform made = new GameObject((string)node["name"]).transform;
    made.SetParent(parent, false);
    made.localPosition = new Vector3(numbers[0], numbers[1], numbers[2]);
    made.localRotation = new Quaternion(numbers[3], numbers[4], numbers[5], numbers[6]);
    made.localScale = new Vector3(scale, scale, scale);
    return made;
  }

  static Json Describe(MocapdReceiver receiver, IEnumerable<Transform> bones) {
    StreamStatus status = receiver.Status;
    var line = new Json { ["fault"] = status.Fault.ToString(), ["status"] = status.Message };
    Frame frame = receiver.Frame;
    if (frame == null) return line;
    line["character"] = frame.Description.Name;
    line["tick"] = frame.Tick;
    line["playhead"] = frame.Playhead;
    line["fit"] = (receiver as MocapdAvatar)?.Retargeter?.Fit.ToString();
    line["children"] = receiver.transform.childCount;
    line["names"] = Each(bones, bone => bone.name);
    line["curves"] = ByName(frame.Description, receiver.Curves);
    line["shapes"] = Each(receiver.GetComponentsInChildren<SkinnedMeshRenderer>(true), WeightsOf);
    line["materials"] = Each(receiver.GetComponentsInChildren<MeshRenderer>(true), box => box.sharedMaterial?.name);
    return WithPose(line, bones.Select(bone => new JointPose(bone.position.ToMocapd(), bone.rotation.ToMocapd())));
  }
}
