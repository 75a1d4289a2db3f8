using System;

namespace Mocapd {
  /// <summary>What a frame holds for each joint. <see cref="Frame"/> makes poses from any of them.</summary>
  public enum FrameFormat : byte { Segments, Channels, Local, World }

  /// <summary>Whose axes the stream is in. Segments and Channels exist in right-handed axes only.</summary>
  public enum Axes : byte { RightHandedYUp, Unity, Unreal, Godot, Blender }

  /// <summary>Over UDP a lost frame holds up no other, which suits a wireless link.</summary>
  public enum Transport { Tcp, Udp }

  /// <summary>How a subscriber wants its frames.</summary>
  public sealed class StreamOptions {
    public FrameFormat Format { get; set; } = FrameFormat.Local;
    public Axes Axes { get; set; }

    /// <summary>0.01 gives centimetres.</summary>
    public double MetresPerUnit { get; set; } = 1;

    /// <summary>Only the ticks that are a multiple of this are sent.</summary>
    public ushort RateDivisor { get; set; } = 1;

    /// <summary>Only these joints, by name. Empty means all.</summary>
    public string[] Joints { get; set; } = Array.Empty<string>();

    /// <summary>For Local and World: quaternions travel in 48 bits each.</summary>
    public bool PackedRotations { get; set; }

    /// <summary>The first option that a server's echo does not honour, or null.</summary>
    internal string IgnoredBy(StreamOptions echo) {
      if (echo.Format != Format) return nameof(Format);
      if (echo.DistinctAxes != DistinctAxes) return nameof(Axes);
      if (echo.MetresPerUnit != MetresPerUnit) return nameof(MetresPerUnit);
      if (echo.RateDivisor != RateDivisor) return nameof(RateDivisor);
      return echo.PackedRotations != PackedRotations ? nameof(PackedRotations) : null;
    }

    internal StreamOptions Copy() {
      var copy = (StreamOptions)MemberwiseClone();
      copy.Joints = (string[])Joints?.Clone();
      return copy;
    }

    Axes DistinctAxes => Axes == Axes.Godot ? Axes.RightHandedYUp : Axes;
  }

  /// <summary>Where to subscribe, and to what.</summary>
  public sealed class Subscription {
    public string Host { get; set; } = "127.0.0.1";
    public int Port { get; set; } = 7700;
    public Transport Transport { get; set; }

    /// <summary>Needed if the server has one for the stream.</summary>
    public string Token { get; set; }

    /// <summary>By name. Empty means all, including later ones.</summary>
    public string[] Characters { get; set; } = Array.Empty<string>();

    /// <summary>Only those of the characters that are here, at first. Null means wherever they are.</summary>
    public Vicinity? Vicinity { get; set; }

    public StreamOptions Options { get; set; } = new StreamOptions();

    /// <summary>How long the server may take to accept a connection, or to answer a keep-alive.</summary>
    public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(3);

    /// <summary>Once its names have been right, one that is absent later must not cost it the others.</summary>
    internal bool AllowAbsent { get; set; }

    internal Subscription Copy() {
      var copy = (Subscription)MemberwiseClone();
      copy.Characters = (string[])Characters?.Clone();
      copy.Options = Options.Copy();
      return copy;
    }
  }
}
