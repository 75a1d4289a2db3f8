using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Mocapd;
using Mocapd.Wire;
using static Report;

/// <summary>Runs the parts of the client that need no engine. It is compiled with them, to reach the decoder.</summary>
static class Library {
  static void Main(string[] arguments) => typeof(Library).GetMethod(arguments[0]).Invoke(null, new object[] {
    ReadTask(arguments[1]),
  });

  public static void Decode(Json task) {
    foreach (Json recording in task.Items) Print(Decoded(recording));
  }

  public static void Judge(Json task) {
    foreach (Json recording in task.Items) Print(new Json { ["error"] = Decoded(recording)["error"] });
  }

  /// <summary>Each step is a time. At an "add" the next frame arrives, and at a "sample" the pose is printed.</summary>
  public static void Interpolate(Json task) {
    var frames = new Queue<Frame>();
    Read(task["recording"], (message, _) => { if (message.Content is Frame) frames.Enqueue((Frame)message.Content); });
    var interpolator = new Interpolator { Delay = (double)task["delay"] };
    foreach (Json step in task["steps"].Items) {
      if ((string)step[0] == "add") {
        interpolator.Add(frames.Dequeue(), (double)step[1]);
      } else if (interpolator.Sample((double)step[1])) {
        JointPose[] pose = interpolator.LocalPose.ToArray();
        interpolator.Frame.Description.ToWorld(pose);
        Print(WithPose(new Json { ["curves"] = ByName(interpolator.Frame.Description, interpolator.Curves) }, pose));
      }
    }
  }

  public static void FindBones(Json task) => Read(task["recording"], (message, _) => {
    var rig = message.Content as Description;
    if (rig == null) return;
    Print(new Json { ["joints"] = Each(task["bones"].Items, bone => rig.IndexOfHumanoidBone((string)bone)) });
  });

  public static void FindRoles(Json task) {
    foreach (Json rig in task.Items) {
      var tree = new Hierarchy(rig["names"].Items.Select(n => (string)n), rig["parents"].Items.Select(p => (int)p));
      Humanoid humanoid = Humanoid.Find(tree, new Dictionary<string, int>());
      var roles = new Json();
      foreach (string role in humanoid?.Roles ?? new string[0]) roles[role] = tree.Names[humanoid[role]];
      Print(roles);
    }
  }

  public static void Subscribe(Json task) {
    using (var subscriber = new Subscriber(SubscriptionOf(task))) {
      while (task["overflow"] != null && subscriber.DroppedFrames < (int)task["overflow"]) Thread.Sleep(10);
      var rigs = new SortedDictionary<string, Description>();
      string movesMade = "";
      for (int lines = 0; lines < 100000; lines++) {
        if (task["moves"] != null) movesMade = Move(subscriber, File.ReadAllText((string)task["moves"]), movesMade);
        bool hasFrame = subscriber.TryTake(out Frame frame, TimeSpan.FromMilliseconds(20));
        Json line = hasFrame ? Plain.Of(frame) : new Json();
        if (hasFrame) line["description"] = Plain.Of(frame.Description);
        if (hasFrame) rigs[frame.Description.Name] = frame.Description;
        line["present"] = Each(rigs.Values.Where(rig => !rig.HasLeft), rig => rig.Name);
        StreamStatus status = subscriber.Status;
        line["fault"] = status.Fault.ToString();
        line["status"] = status.Message;
        line["subscribed"] = status.IsSubscribed;
        line["notice"] = status.Notice;
        line["notices"] = (int)status.NoticeCount;
        Print(line);
      }
    }
  }

  /// <summary>Takes frames up to the "last" tick. It starts once "overflow" of them have been dropped.</summary>
  public static void Count(Json task) {
    using (var subscriber = new Subscriber(SubscriptionOf(task))) {
      while (subscriber.DroppedFrames < (int)(task["overflow"] ?? 0)) Thread.Sleep(10);
      var ticks = new List<long>();
      while (subscriber.TryTake(out Frame frame, TimeSpan.FromSeconds(60))) {
        ticks.Add((long)frame.Tick);
        if (ticks.Last() >= (long)task["last"]) break;
      }
      Print(new Json { ["first"] = ticks[0], ["taken"] = ticks.Count, ["dropped"] = subscriber.DroppedFrames });
    }
  }

  /// <summary>Waits for a fault, and then counts the failed tasks that the collector finds unobserved.</summary>
  public static void GiveUp(Json task) {
    int unobserved = 0;
    TaskScheduler.UnobservedTaskException += (sender, error) => Interlocked.Increment(ref unobserved);
    string status;
    using (var subscriber = new Subscriber(SubscriptionOf(task))) {
      while (subscriber.Status.Fault == Fault.None) Thread.Sleep(10);
      status = subscriber.Status.Message;
    }
    for (int round = 0; round < 10; round++) {
      Thread.Sleep(20);
      GC.Collect();
      GC.WaitForPendingFinalizers();
    }
    Print(new Json { ["status"] = status, ["unobserved"] = unobserved });
  }

  /// <summary>The calls are all made at once. At a null, it waits for them and then for a line on its input.</summary>
  public static void Call(Json task) {
    var timeout = TimeSpan.FromSeconds((double)task["timeout"]);
    using (var control = new ControlClient("127.0.0.1", (int)task["port"], (string)task["token"], timeout)) {
      var pending = new List<Task<Json>>();
      foreach (Json call in task["calls"].Items) {
        if (call != null) {
          pending.Add(control.CallAsync((string)call[0], call[1]));
        } else {
          PrintAll(pending);
          Console.ReadLine();
        }
      }
      PrintAll(pending);
    }
  }

  public static void ParseJson(Json task) {
    foreach (Json text in task.Items) {
      try {
        Print(new Json { ["value"] = Json.Parse((string)text) });
      } catch (FormatException error) {
        Print(new Json { ["error"] = error.Message });
      }
    }
  }

  static Json Decoded(Json recording) {
    var messages = new List<Json>();
    try {
      Read(recording, (message, joined) => messages.Add(Plain.Of(message, joined)));
      return new Json { ["messages"] = Json.Array(messages.ToArray()), ["error"] = null };
    } catch (StreamException fault) {
      return new Json { ["error"] = fault.Message };
    }
  }

  static void PrintAll(List<Task<Json>> pending) {
    foreach (Task<Json> call in pending) {
      try {
        Print(new Json { ["result"] = call.GetAwaiter().GetResult() });
      } catch (ControlException error) {
        Print(new Json {
          ["kind"] = error.Kind, ["code"] = error.Code, ["path"] = error.Path, ["message"] = error.Message,
        });
      }
    }
    pending.Clear();
  }

  static string Move(Subscriber subscriber, string moves, string movesMade) {
    if (moves == movesMade) return moves;
    foreach (Json move in Json.Parse(moves).Items) subscriber.SetVicinity(VicinityOf(move));
    return moves;
  }

  /// <summary>A number that JSON cannot hold comes as text.</summary>
  static Vicinity? VicinityOf(Json list) {
    if (list == null) return null;
    double[] numbers =
        list.Items.Select(item => double.Parse(item.ToString().Trim('"'), CultureInfo.InvariantCulture)).ToArray();
    return new Vicinity(new Vec3(numbers[0], numbers[1], numbers[2]), numbers[3]);
  }

  static Subscription SubscriptionOf(Json task) => new Subscription {
    Port = (int)task["port"],
    Transport = Parse<Transport>(task["transport"] ?? "tcp"),
    Token = (string)task["token"],
    Characters = task["characters"]?.Items.Select(name => (string)name).ToArray(),
    Vicinity = VicinityOf(task["vicinity"]),
    Timeout = TimeSpan.FromSeconds((double)(task["timeout"] ?? 60)),
    Options = {
      Format = Parse<FrameFormat>(task["format"] ?? "Local"),
      Axes = Parse<Axes>(task["axes"] ?? "RightHandedYUp"),
      MetresPerUnit = (double)(task["metres_per_unit"] ?? 1),
      RateDivisor = (ushort)(int)(task["rate_divisor"] ?? 1),
      Joints = task["joints"]?.Items.Select(name => (string)name).ToArray(),
      PackedRotations = (bool)(task["packed_rotations"] ?? false),
    },
  };

  static void Read(Json recording, Action<Message, Message> take) {
    var views = new Views();
    var reassembler = new Reassembler();
    foreach (byte[] bytes in recording.Items.Select(text => Convert.FromBase64String((string)text))) {
      Message message = Decoder.Decode(bytes, bytes.Length), whole = reassembler.Join(message);
      StreamException.Require(whole == null || views.Accept(whole), "a frame came before its description");
      take(message, whole == message ? null : whole);
    }
  }
}
