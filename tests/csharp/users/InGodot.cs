// A program that has both namespaces, and does all that can be done with JSON without naming the client's Json.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Godot;
using Mocapd;
using Json = Godot.Json;

static class InGodot {
  static void Main(string[] ports) {
    Say(Json.Stringify("Godot's"));
    UseJson();
    using (var control = new ControlClient(port: int.Parse(ports[0]), timeout: TimeSpan.FromMinutes(1))) {
      UseControl(control);
    }
  }

  static void Say(params object[] words) => GD.Print(string.Join(" ", words));

  static void UseJson() {
    MocapdJson list = MocapdJson.Array(1, 2U, 3L, 4UL, 0.5, true, "six", null);
    var json = new MocapdJson { ["list"] = list, ["later"] = MocapdJson.Parse("{}") };
    json["later"]["set"] = (string)null;
    IReadOnlyDictionary<string, MocapdJson> members = json.Members;
    IReadOnlyList<MocapdJson> items = list.Items;
    Say(json, members["list"] == list, json["absent"] == null, items[7] == null, MocapdJson.Parse("null") == null);
    Say((int)items[0], (long)list[1], (ulong)list[2], (double)list[3], (bool)list[5], (string)list[6]);
    try {
      Say((int)json["absent"]);
    } catch (InvalidCastException error) {
      Say(error.Message);
    }
  }

  static async Task<MocapdJson> Status(ControlClient control) => await control.CallAsync("server.status");

  static void UseControl(ControlClient control) {
    control.Call("transport.seek", new MocapdJson { ["time"] = 0.25 });
    MocapdJson status = Status(control).Result;
    Say(status["characters"].Items.Select((MocapdJson each) => each["playhead"]).Single());

    var result = control.Call("server.status");
    MocapdJson same = result;
    result["note"] = new MocapdJson { ["by"] = result["characters"][0]["name"] };
    Say(same["note"]);
    try {
      control.Call("transport.seek", new MocapdJson { ["time"] = 99 });
    } catch (ControlException error) {
      MocapdJson details = error.Details;
      Say((string)details["kind"]);
    }
  }
}
