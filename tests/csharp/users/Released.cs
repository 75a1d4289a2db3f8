// A program that was written against version 0.1.0. It never changes, and must compile without a warning.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Mocapd;
using Mocapd.Unity;

static class Released {
  static void Main(string[] ports) {
    UseJson();
    UseControl(int.Parse(ports[0]));
    UseStream(int.Parse(ports[1]));
  }

  static void Say(params object[] words) => Console.WriteLine(string.Join(" ", words));

  static void UseJson() {
    Json list = Json.Array(1, 2U, 3L, 4UL, 0.5, true, "six", null);
    var json = new Json { ["list"] = list };
    IReadOnlyDictionary<string, Json> members = json.Members;
    IReadOnlyList<Json> items = list.Items;
    json["later"] = Json.Parse("{}");
    Say(json, json.GetType(), members.Count, json["list"] == list, json["absent"] == null);
    Say((int)items[0], (long)list[1], (ulong)list[2], (double)list[3], (bool)list[5], (string)list[6]);
    try {
      Say((string)list);
    } catch (InvalidCastException error) {
      Say(error.Message);
    }
  }

  static void UseControl(int port) {
    using (var control = new ControlClient(host: "127.0.0.1", port: port, token: null, timeout: TimeSpan.FromDays(1))) {
      Func<string, Json, Json> call = control.Call;
      Task<Json> pending = control.CallAsync("server.status", parameters: null);
      var status = control.Call("server.status", null);
      foreach (Json each in new[] { status, pending.Result, call("server.status", new Json()) }) {
        Say((string)each["characters"][0]["name"]);
      }
      try {
        control.Call("transport.seek", new Json { ["time"] = 99 });
      } catch (ControlException error) {
        Json details = error.Details;
        Say(error.Kind, error.Code, error.Path, details["kind"]);
      }
    }
  }

  static void UseStream(int port) {
    var subscription = new Subscription {
      Host = "127.0.0.1", Port = port, Transport = Transport.Tcp, Characters = new[] { "ada" },
      Options = new StreamOptions { Format = FrameFormat.World, Axes = Axes.Godot, MetresPerUnit = 0.01 },
    };
    using (var subscriber = new Subscriber(subscription)) {
      subscriber.TryTake(out Frame frame, TimeSpan.FromMinutes(1));
      Description rig = frame.Description;
      var pose = new JointPose[rig.Joints.Count];
      frame.GetWorldPose(pose);
      Say(subscriber.Status.Fault, frame.State, rig.IndexOf("Hook"), rig.TPose == null, pose[0].Position.ToUnity().x);

      var rest = new JointPose(new Vec3(0, 0, 0), Quat.Identity);
      var retargeter = new Retargeter(rig, rig.Joints.Take(1).Select(
          (RigJoint joint) => new ModelBone { Name = joint.Name, Rest = rest }).ToList());
      Say(retargeter.Fit == Fit.Names, retargeter.JointOf(0), retargeter.Moves(0));
    }
  }
}
