using System;
using Mocapd;
using Mocapd.Wire;
using static Report;

/// <summary>Messages under the schema's names, with enums as numbers.</summary>
static class Plain {
  public static Json Of(Message message, Message joined = null) {
    Json fields = FieldsOf(message.Content);
    fields["type"] = Enum.IsDefined(typeof(Body), message.Type) ? message.Type.ToString() : "Unknown";
    fields["run_id"] = message.RunId.ToString();
    if (joined != null) fields["joined"] = Of(joined);
    return fields;
  }

  public static Json Of(Frame frame) => WithPose(new Json {
    ["view"] = frame.View, ["character"] = frame.Character, ["revision"] = frame.Revision,
    ["tick"] = unchecked((long)frame.Tick), ["time_ns"] = frame.TimeNs.ToString(), ["playhead"] = frame.Playhead,
    ["pass_index"] = unchecked((long)frame.Pass), ["item"] = unchecked((long)frame.Item),
    ["state"] = (int)frame.State, ["contacts"] = (int)frame.Contacts, ["jump"] = frame.Jump,
    ["jump_count"] = frame.JumpCount,
    ["origin"] = frame.Origin.Length > 0 ? Json.Array(frame.OriginX, frame.OriginZ) : null,
    ["values"] = Each(frame.Values, value => (double)value),
    ["rotations"] = frame.PackedRotations.Length > 0 ? Each(frame.PackedRotations, word => (int)word) : null,
    ["curves"] = frame.Curves.Count > 0 ? Each(frame.Curves, value => (double)value) : null,
    ["show_time"] = frame.ShowTime.HasValue ? (Json)frame.ShowTime.Value : null,
  }, WorldPose(frame));

  public static Json Of(Description rig) => new Json {
    ["view"] = rig.View, ["character"] = rig.Character, ["name"] = rig.Name, ["revision"] = rig.Revision,
    ["options"] = Of(rig.Options), ["tick_rate"] = rig.TickRate, ["metres_per_unit"] = rig.MetresPerUnit,
    ["axes"] = (int)rig.Axes, ["scale_meaning"] = (int)rig.ScaleMeaning, ["scale_label"] = rig.ScaleLabel,
    ["joints"] = Each(rig.Joints, Of), ["rest_pose"] = Each(rig.RestPose, Of), ["t_pose"] = Each(rig.TPose, Of),
    ["epoch_unix_ns"] = rig.EpochUnixNs.ToString(), ["model"] = rig.Model,
    ["curves"] = rig.Curves.Count > 0 ? Each(rig.Curves, name => name) : null,
    ["humanoid"] = rig.Humanoid.Count > 0 ? Each(rig.Humanoid, name => name) : null,
  };

  static Json FieldsOf(object content) {
    if (content is Frame) return Of((Frame)content);
    if (content is Description) return Of((Description)content);
    if (content is Challenge) return new Json { ["cookie"] = ((Challenge)content).Cookie.ToString() };
    if (content is Farewell) return new Json { ["characters"] = Each(((Farewell)content).Characters, id => id) };
    if (content is Refusal) return new Json { ["message"] = ((Refusal)content).Message };
    if (content is Fragment) return Of((Fragment)content);
    return content is Welcome ? Of((Welcome)content) : new Json();
  }

  static Json Of(Welcome welcome) => new Json {
    ["server_version"] = welcome.ServerVersion, ["options"] = Of(welcome.Options),
    ["knows_vicinity"] = welcome.KnowsVicinity,
  };

  static Json Of(Fragment piece) => new Json {
    ["message_id"] = piece.MessageId.ToString(), ["index"] = (int)piece.Index, ["count"] = (int)piece.Count,
  };

  static Json Of(StreamOptions options) => new Json {
    ["format"] = (int)options.Format, ["axes"] = (int)options.Axes, ["metres_per_unit"] = options.MetresPerUnit,
    ["rate_divisor"] = (int)options.RateDivisor, ["packed_rotations"] = options.PackedRotations,
    ["joints"] = options.Joints.Length > 0 ? Each(options.Joints, name => name) : null,
  };

  static Json Of(RigJoint joint) => new Json {
    ["name"] = joint.Name, ["parent"] = joint.Parent, ["offset"] = Report.Of(joint.Offset),
    ["end_site"] = joint.EndSite.HasValue ? Report.Of(joint.EndSite.Value) : null,
    ["channels"] = Each(joint.Channels, channel => (int)channel), ["bone"] = Report.Of(joint.Bone),
    ["box"] = new Json { ["low"] = Report.Of(joint.BoxLow), ["high"] = Report.Of(joint.BoxHigh) },
  };

  static Json Of(JointPose pose) =>
      new Json { ["position"] = Report.Of(pose.Position), ["rotation"] = Report.Of(pose.Rotation) };
}
