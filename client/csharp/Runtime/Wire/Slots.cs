// Written by scripts/write_slots.py from schemas/stream.fbs. Do not edit.
namespace Mocapd.Wire {
  enum Body : byte {
    None = 0,
    Subscribe = 1,
    Unsubscribe = 2,
    Describe = 3,
    Ping = 4,
    Challenge = 5,
    Welcome = 6,
    Description = 7,
    Frame = 8,
    Fragment = 9,
    Pong = 10,
    Error = 11,
    Farewell = 12,
    SetVicinity = 13,
  }

  static class OptionsSlot {
    public const int Format = 0;
    public const int Axes = 1;
    public const int MetresPerUnit = 2;
    public const int RateDivisor = 3;
    public const int Joints = 4;
    public const int PackedRotations = 5;
  }

  static class SubscribeSlot {
    public const int Characters = 0;
    public const int Options = 1;
    public const int Cookie = 2;
    public const int Padding = 3;
    public const int Token = 4;
    public const int AllowAbsent = 5;
    public const int Vicinity = 6;
  }

  static class SetVicinitySlot {
    public const int Vicinity = 0;
    public const int Cookie = 1;
  }

  static class UnsubscribeSlot {
    public const int Cookie = 0;
  }

  static class DescribeSlot {
    public const int View = 0;
    public const int Cookie = 1;
  }

  static class PingSlot {
    public const int ClientTimeNs = 0;
    public const int Cookie = 1;
  }

  static class ChallengeSlot {
    public const int Cookie = 0;
  }

  static class WelcomeSlot {
    public const int ServerVersion = 0;
    public const int TickRate = 1;
    public const int Options = 2;
    public const int LapseMs = 3;
    public const int EpochUnixNs = 4;
    public const int KnowsVicinity = 5;
  }

  static class JointSlot {
    public const int Name = 0;
    public const int Parent = 1;
    public const int Offset = 2;
    public const int EndSite = 3;
    public const int Channels = 4;
    public const int Bone = 5;
    public const int Box = 6;
  }

  static class DescriptionSlot {
    public const int View = 0;
    public const int Character = 1;
    public const int Name = 2;
    public const int Revision = 3;
    public const int Options = 4;
    public const int TickRate = 5;
    public const int MetresPerUnit = 6;
    public const int Axes = 7;
    public const int ScaleMeaning = 8;
    public const int ScaleLabel = 9;
    public const int Joints = 10;
    public const int RestPose = 11;
    public const int TPose = 12;
    public const int EpochUnixNs = 13;
    public const int Model = 14;
    public const int Curves = 15;
    public const int Humanoid = 16;
  }

  static class FrameSlot {
    public const int View = 0;
    public const int Character = 1;
    public const int Revision = 2;
    public const int Tick = 3;
    public const int TimeNs = 4;
    public const int Playhead = 5;
    public const int PassIndex = 6;
    public const int Item = 7;
    public const int State = 8;
    public const int Contacts = 9;
    public const int Jump = 10;
    public const int JumpCount = 11;
    public const int Origin = 12;
    public const int Values = 13;
    public const int Rotations = 14;
    public const int Curves = 15;
    public const int ShowTime = 16;
  }

  static class FragmentSlot {
    public const int MessageId = 0;
    public const int Index = 1;
    public const int Count = 2;
    public const int Bytes = 3;
  }

  static class PongSlot {
    public const int ClientTimeNs = 0;
    public const int ReceivedNs = 1;
    public const int SentNs = 2;
  }

  static class ErrorSlot {
    public const int Code = 0;
    public const int Message = 1;
  }

  static class FarewellSlot {
    public const int Characters = 0;
  }

  static class MessageSlot {
    public const int BodyType = 0;
    public const int Body = 1;
    public const int RunId = 2;
  }
}
