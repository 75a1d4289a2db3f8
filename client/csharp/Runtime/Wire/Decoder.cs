using System;
using static Mocapd.StreamException;

namespace Mocapd.Wire {
  /// <summary>Reads the server's messages. The numbers of the fields follow schemas/stream.fbs.</summary>
  static class Decoder {
    const int MaxJoints = 8192;

    /// <summary>Throws <see cref="StreamException"/>, and nothing else, whatever the bytes are.</summary>
    public static Message Decode(byte[] bytes, int length) {
      Table root = new MessageBytes(bytes, length).Root();
      var message = new Message { Type = (Body)root.Byte(0), RunId = root.ULong(2) };
      message.Content = ReadContent(root, message);
      return message;
    }

    static object ReadContent(Table root, Message message) {
      switch (message.Type) {
        case Body.Frame: return ReadFrame(root.Child(1));
        case Body.Description: return ReadDescription(root.Child(1), message.RunId);
        case Body.Fragment: return ReadFragment(root.Child(1));
        case Body.Challenge: return new Challenge { Cookie = root.Child(1).ULong(0) };
        case Body.Welcome: return ReadWelcome(root.Child(1));
        case Body.Error: return new Refusal { Message = root.Child(1).String(1) };
        case Body.Farewell:
          return new Farewell { Characters = root.Child(1).Vector(0, 4, (bytes, at) => (uint)bytes.Unsigned(at, 4)) };
        default: return null;
      }
    }

    static Fragment ReadFragment(Table table) {
      Require(table.UShort(1) < table.UShort(2), "a fragment's index is not below its count");
      return new Fragment {
        MessageId = table.ULong(0),
        Index = table.UShort(1),
        Count = table.UShort(2),
        Bytes = table.Vector(3, 1, (bytes, at) => (byte)bytes.Unsigned(at, 1)),
      };
    }

    static Welcome ReadWelcome(Table table) => new Welcome {
      ServerVersion = table.OptionalString(0),
      Options = table.Has(2) ? ReadOptions(table.Child(2)) : new StreamOptions { Format = FrameFormat.Segments },
    };

    static StreamOptions ReadOptions(Table table) => new StreamOptions {
      Format = (FrameFormat)Known(table.Byte(0), (byte)FrameFormat.World, "the format is unknown"),
      Axes = ReadAxes(table.Byte(1)),
      MetresPerUnit = Positive(table.Double(2, 1)),
      RateDivisor = table.UShort(3, 1),
      PackedRotations = table.Byte(5) != 0,
    };

    static Description ReadDescription(Table table, ulong runId) {
      RigJoint[] joints = table.Vector(10, 4, (bytes, at) => ReadJoint(new Table(bytes, bytes.Follow(at))), MaxJoints);
      Require(joints.Length > 0, "a description has no joints");
      for (int index = 0; index < joints.Length; index++) {
        Require(joints[index].Parent >= -1 && joints[index].Parent < index, "a joint's parent does not come before it");
      }
      JointPose[] restPose = ReadPose(table, 11), tPose = table.Has(12) ? ReadPose(table, 12) : null;
      if (tPose?.Length == 0) tPose = null;
      Require(restPose.Length == joints.Length && (tPose ?? restPose).Length == joints.Length,
              "a pose does not have one transform for each joint");
      return new Description {
        RunId = runId,
        View = table.UInt(0),
        Character = table.UInt(1),
        Name = table.String(2),
        Revision = table.UInt(3),
        Options = ReadOptions(table.Child(4)),
        TickRate = Positive(table.Double(5)),
        MetresPerUnit = Positive(table.Double(6, 1)),
        Axes = ReadAxes(table.Byte(7)),
        ScaleMeaning = (ScaleMeaning)table.Byte(8),
        ScaleLabel = table.OptionalString(9),
        Joints = joints,
        RestPose = restPose,
        TPose = tPose,
        EpochUnixNs = table.Long(13),
        Model = table.OptionalString(14),
        Curves =
            table.Has(15) ? table.Vector(15, 4, (bytes, at) => bytes.String(bytes.Follow(at))) : Array.Empty<string>(),
      };
    }

    static RigJoint ReadJoint(Table table) => new RigJoint {
      Name = table.String(0),
      Parent = table.Int(1, -1),
      Offset = table.Bytes.Vec3(table.At(2)),
      EndSite = table.Has(3) ? table.Bytes.Vec3(table.At(3)) : (Vec3?)null,
      Channels = table.Vector(4, 1, (bytes, at) =>
          (Channel)Known((byte)bytes.Unsigned(at, 1), (byte)Channel.Zrotation, "a channel is unknown")),
      Bone = table.Bytes.Vec3(table.At(5)),
      BoxLow = table.Bytes.Vec3(table.At(6)),
      BoxHigh = table.Bytes.Vec3(table.At(6) + 12),
    };

    static JointPose[] ReadPose(Table table, int field) => table.Vector(field, 28, (bytes, at) => {
      Vec3 vector = bytes.Vec3(at + 12);
      return new JointPose(bytes.Vec3(at), new Quat(vector.X, vector.Y, vector.Z, bytes.Float(at + 24)).Normalized);
    });

    static Frame ReadFrame(Table table) => new Frame {
      View = table.UInt(0),
      Character = table.UInt(1),
      Revision = table.UInt(2),
      Tick = table.ULong(3),
      TimeNs = table.Long(4),
      Playhead = table.Double(5),
      Pass = table.ULong(6),
      Item = table.ULong(7),
      State = (PlayState)table.Byte(8),
      Contacts = (Contacts)table.Byte(9),
      Jump = table.Byte(10) != 0,
      JumpCount = table.UInt(11),
      OriginX = table.Has(12) ? table.Bytes.Double(table.At(12)) : 0,
      OriginZ = table.Has(12) ? table.Bytes.Double(table.At(12) + 8) : 0,
      Values = table.Vector(13, 4, (bytes, at) => bytes.Float(at)),
      PackedRotations =
          table.Has(14) ? table.Vector(14, 2, (bytes, at) => (ushort)bytes.Unsigned(at, 2)) : Array.Empty<ushort>(),
      Curves = table.Has(15) ? table.Vector(15, 4, (bytes, at) => bytes.Float(at)) : Array.Empty<float>(),
      ShowTime = table.Has(16) ? table.Double(16) : (double?)null,
    };

    static Axes ReadAxes(byte value) => (Axes)Known(value, (byte)Axes.Blender, "the axes are unknown");

    /// <summary>For an enum without whose meaning no frame can be read. The others pass unknown values on.</summary>
    static byte Known(byte value, byte last, string otherwise) {
      Require(value <= last, otherwise);
      return value;
    }

    static double Positive(double number) {
      Require(number > 0, "a rate or a unit is not above 0");
      return number;
    }
  }
}
