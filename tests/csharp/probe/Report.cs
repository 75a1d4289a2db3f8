using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Mocapd;

/// <summary>A probe reads its task from a JSON file, and prints a line of JSON for each thing that it sees.</summary>
static class Report {
  public static Json ReadTask(string path) => Json.Parse(File.ReadAllText(path));
  public static void Print(Json line) => Console.WriteLine(line);

  public static Json Each<T>(IEnumerable<T> items, Func<T, Json> describe) =>
      items == null ? null : Json.Array(items.Select(describe).ToArray());

  public static Json Of(Vec3 v) => Json.Array(v.X, v.Y, v.Z);
  public static Json Of(Quat q) => Json.Array(q.X, q.Y, q.Z, q.W);
  public static T Parse<T>(Json name) => (T)Enum.Parse(typeof(T), (string)name, true);

  public static Json WithPose(Json line, IEnumerable<JointPose> world) {
    line["world_positions"] = Each(world, joint => Of(joint.Position));
    line["world_rotations"] = Each(world, joint => Of(joint.Rotation));
    return line;
  }

  public static Json ByName(Description description, IReadOnlyList<float> curves) {
    var values = new Json();
    foreach (string name in description.Curves) values[name] = (double)curves[description.IndexOfCurve(name)];
    return values;
  }

  public static JointPose[] WorldPose(Frame frame) {
    var pose = new JointPose[frame.Description.Joints.Count];
    frame.GetWorldPose(pose);
    return pose;
  }
}
