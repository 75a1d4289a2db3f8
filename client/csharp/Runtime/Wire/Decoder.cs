using System;
using static Mocapd.StreamException;

namespace Mocapd.Wire {
  /// <summary>Reads the server's messages, which schemas/stream.fbs defines.</summary>
  static class Decoder {
    const int MaxJoints = 8192;
    const int OffsetSize = 4, Vec3Size = 12, TransformSize = 28;  // Bytes.

    /// <summary>Throws <see cref="StreamException"/>, and nothing else, whatever the bytes are.</summary>
    public static Message Decode(byte[] bytes, int length) {
      Table root = new MessageBytes(bytes, length).Root();
      var message = new Message { Type = (Body)root.Byte(MessageSlot.BodyType), RunId = root.ULong(MessageSlot.RunId) };
      message.Content = ReadContent(root, message);
      return message;
    }

    static object ReadContent(Table root, Message message) {
      switch (message.Type) {
        case Body.Frame: return ReadFrame(BodyOf(root));
        case Body.Description: return ReadDescription(BodyOf(root), message.RunId);
        case Body.Fragment: return ReadFragment(BodyOf(root));
        case Body.Challenge: return new Challenge { Cookie = BodyOf(root).ULong(ChallengeSlot.Cookie) };
        case Body.Welcome: return ReadWelcome(BodyOf(root));
        case Body.Error: return new Refusal { Message = BodyOf(root).String(ErrorSlot.Message) };
        case Body.Farewell: return ReadFarewell(BodyOf(root));
        default: return null;
      }
    }

    static Table BodyOf(Table root) => root.Child(MessageSlot.Body);

    static Fragment ReadFragment(Table table) {
      ushort index = table.UShort(FragmentSlot.Index), count = table.UShort(FragmentSlot.Count);
      Require(index < count, "a fragment's index is not below its count");
      return new Fragment {
        MessageId = table.ULong(FragmentSlot.MessageId),
        Index = index,
        Count = count,
        Bytes = table.Scalars<byte>(FragmentSlot.Bytes, sizeof(byte)),
      };
    }

    static Welcome ReadWelcome(Table table) => new Welcome {
      ServerVersion = table.OptionalString(WelcomeSlot.ServerVersion),
      Options = table.Has(WelcomeSlot.Options)
          ? ReadOptions(table.Child(WelcomeSlot.Options))
          : new StreamOptions { Format = FrameFormat.Segments },
      KnowsVicinity = table.Byte(WelcomeSlot.KnowsVicinity) != 0,
    };

    static Farewell ReadFarewell(Table table) => new Farewell {
      Characters =
          table.Vector(FarewellSlot.Characters, sizeof(uint), (bytes, at) => (uint)bytes.Unsigned(at, sizeof(uint))),
    };

    static StreamOptions ReadOptions(Table table) => new StreamOptions {
      Format = (FrameFormat)Known(table.Byte(OptionsSlot.Format), (byte)FrameFormat.World, "the format is unknown"),
      Axes = ReadAxes(table.Byte(OptionsSlot.Axes)),
      MetresPerUnit = Positive(table.Double(OptionsSlot.MetresPerUnit, fallback: 1)),
      RateDivisor = table.UShort(OptionsSlot.RateDivisor, fallback: 1),
      PackedRotations = table.Byte(OptionsSlot.PackedRotations) != 0,
    };

    static Description ReadDescription(Table table, ulong runId) {
      RigJoint[] joints = ReadJoints(table);
      JointPose[] restPose = table.Vector(DescriptionSlot.RestPose, TransformSize, ReadTransform);
      JointPose[] tPose = table.OptionalVector(DescriptionSlot.TPose, TransformSize, ReadTransform);
      Require(restPose.Length == joints.Length && (tPose.Length == 0 || tPose.Length == joints.Length),
              "a pose does not have one transform for each joint");
      string[] humanoid = ReadNames(table, DescriptionSlot.Humanoid);
      Require(humanoid.Length == 0 || humanoid.Length == joints.Length,
              "the humanoid bones are not one for each joint");
      return new Description {
        RunId = runId,
        View = table.UInt(DescriptionSlot.View),
        Character = table.UInt(DescriptionSlot.Character),
        Name = table.String(DescriptionSlot.Name),
        Revision = table.UInt(DescriptionSlot.Revision),
        Options = ReadOptions(table.Child(DescriptionSlot.Options)),
        TickRate = Positive(table.Double(DescriptionSlot.TickRate)),
        MetresPerUnit = Positive(table.Double(DescriptionSlot.MetresPerUnit, fallback: 1)),
        Axes = ReadAxes(table.Byte(DescriptionSlot.Axes)),
        ScaleMeaning = (ScaleMeaning)table.Byte(DescriptionSlot.ScaleMeaning),
        ScaleLabel = table.OptionalString(DescriptionSlot.ScaleLabel),
        Joints = joints,
        RestPose = restPose,
        TPose = tPose.Length > 0 ? tPose : null,
        EpochUnixNs = table.Long(DescriptionSlot.EpochUnixNs),
        Model = table.OptionalString(DescriptionSlot.Model),
        Curves = ReadNames(table, DescriptionSlot.Curves),
        Humanoid = humanoid,
      };
    }

    static RigJoint[] ReadJoints(Table description) {
      RigJoint[] joints = description.Vector(
          DescriptionSlot.Joints, OffsetSize, (bytes, at) => ReadJoint(new Table(bytes, bytes.Follow(at))), MaxJoints);
      Require(joints.Length > 0, "a description has no joints");
      for (int index = 0; index < joints.Length; index++) {
        Require(joints[index].Parent >= -1 && joints[index].Parent < index, "a joint's parent does not come before it");
      }
      return joints;
    }

    static RigJoint ReadJoint(Table table) => new RigJoint {
      Name = table.String(JointSlot.Name),
      Parent = table.Int(JointSlot.Parent, fallback: -1),
      Offset = table.Bytes.Vec3(table.At(JointSlot.Offset)),
      EndSite = table.Has(JointSlot.EndSite) ? table.Bytes.Vec3(table.At(JointSlot.EndSite)) : (Vec3?)null,
      Channels = table.Vector(JointSlot.Channels, sizeof(byte), ReadChannel),
      Bone = table.Bytes.Vec3(table.At(JointSlot.Bone)),
      BoxLow = table.Bytes.Vec3(table.At(JointSlot.Box)),
      BoxHigh = table.Bytes.Vec3(table.At(JointSlot.Box) + Vec3Size),
    };

    static Channel ReadChannel(MessageBytes bytes, long at) =>
        (Channel)Known((byte)bytes.Unsigned(at, sizeof(byte)), (byte)Channel.Zrotation, "a channel is unknown");

    static JointPose ReadTransform(MessageBytes bytes, long at) {
      Vec3 vector = bytes.Vec3(at + Vec3Size);
      var rotation = new Quat(vector.X, vector.Y, vector.Z, bytes.Float(at + 2 * Vec3Size));
      return new JointPose(bytes.Vec3(at), rotation.Normalized);
    }

    static string[] ReadNames(Table table, int slot) =>
        table.OptionalVector(slot, OffsetSize, (bytes, at) => bytes.String(bytes.Follow(at)));

    static Frame ReadFrame(Table table) => new Frame {
      View = table.UInt(FrameSlot.View),
      Character = table.UInt(FrameSlot.Character),
      Revision = table.UInt(FrameSlot.Revision),
      Tick = table.ULong(FrameSlot.Tick),
      TimeNs = table.Long(FrameSlot.TimeNs),
      Playhead = table.Double(FrameSlot.Playhead),
      Pass = table.ULong(FrameSlot.PassIndex),
      Item = table.ULong(FrameSlot.Item),
      State = (PlayState)table.Byte(FrameSlot.State),
      Contacts = (Contacts)table.Byte(FrameSlot.Contacts),
      Jump = table.Byte(FrameSlot.Jump) != 0,
      JumpCount = table.UInt(FrameSlot.JumpCount),
      OriginX = table.Has(FrameSlot.Origin) ? table.Bytes.Double(table.At(FrameSlot.Origin)) : 0,
      OriginZ = table.Has(FrameSlot.Origin) ? table.Bytes.Double(table.At(FrameSlot.Origin) + sizeof(double)) : 0,
      Values = table.Floats(FrameSlot.Values),
      PackedRotations = table.Has(FrameSlot.Rotations)
          ? table.Scalars<ushort>(FrameSlot.Rotations, sizeof(ushort))
          : Array.Empty<ushort>(),
      Curves = table.Has(FrameSlot.Curves) ? table.Floats(FrameSlot.Curves) : Array.Empty<float>(),
      ShowTime = table.Has(FrameSlot.ShowTime) ? table.Double(FrameSlot.ShowTime) : (double?)null,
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
