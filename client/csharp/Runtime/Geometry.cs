using System;

namespace Mocapd {
  /// <summary>In doubles, so that a position stays exact far from the centre of the stage.</summary>
  public struct Vec3 {
    public readonly double X, Y, Z;

    public Vec3(double x, double y, double z) {
      X = x;
      Y = y;
      Z = z;
    }

    public double Length => Math.Sqrt(Dot(this, this));

    public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
    public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
    public static Vec3 operator *(Vec3 a, double factor) => new Vec3(a.X * factor, a.Y * factor, a.Z * factor);
    public static double Dot(Vec3 a, Vec3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

    public static Vec3 Cross(Vec3 a, Vec3 b) =>
        new Vec3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

    public override string ToString() => FormattableString.Invariant($"({X:F4}, {Y:F4}, {Z:F4})");

    internal static Vec3 Axis(int index) => new Vec3(index == 0 ? 1 : 0, index == 1 ? 1 : 0, index == 2 ? 1 : 0);
    internal Vec3 Across(Vec3 unitAxis) => this - unitAxis * Dot(this, unitAxis);
  }

  /// <summary>A rotation. <c>a * b</c> turns by b and then by a, as in Unity and Godot.</summary>
  public struct Quat {
    public static readonly Quat Identity = new Quat(0, 0, 0, 1);

    public readonly double X, Y, Z, W;

    public Quat(double x, double y, double z, double w) {
      X = x;
      Y = y;
      Z = z;
      W = w;
    }

    Quat(Vec3 vector, double w) : this(vector.X, vector.Y, vector.Z, w) { }

    public Quat Inverse => new Quat(-X, -Y, -Z, W);

    public static Quat operator *(Quat a, Quat b) => new Quat(
        b.Vector * a.W + a.Vector * b.W + Vec3.Cross(a.Vector, b.Vector), a.W * b.W - Vec3.Dot(a.Vector, b.Vector));

    public static Vec3 operator *(Quat rotation, Vec3 point) {
      Vec3 across = Vec3.Cross(rotation.Vector, point) * 2;
      return point + across * rotation.W + Vec3.Cross(rotation.Vector, across);
    }

    /// <summary>Turns from a to b at a steady rate, the short way round.</summary>
    public static Quat Slerp(Quat a, Quat b, double share) {
      Quat step = a.Inverse * b;
      double sine = step.Vector.Length;
      if (sine < 1e-12) return a;
      double radians = 2 * Math.Atan2(sine, Math.Abs(step.W));
      return a * About(step.Vector * ((step.W < 0 ? -1 : 1) / sine), radians * share);
    }

    public override string ToString() => FormattableString.Invariant($"({X:F4}, {Y:F4}, {Z:F4}, {W:F4})");

    internal static Quat About(Vec3 unitAxis, double radians) =>
        new Quat(unitAxis * Math.Sin(radians / 2), Math.Cos(radians / 2));

    /// <summary>The least turn from one direction to another. It is none if either has no length.</summary>
    internal static Quat Between(Vec3 from, Vec3 to) {
      double lengths = from.Length * to.Length, w = lengths + Vec3.Dot(from, to);
      if (w >= 1e-12 * lengths) return new Quat(Vec3.Cross(from, to), w).Normalized;
      return new Quat(Vec3.Cross(from, Vec3.Axis(Math.Abs(from.X) < Math.Abs(from.Y) ? 0 : 1)), 0).Normalized;
    }

    internal Quat Normalized {
      get {
        double length = Math.Sqrt(X * X + Y * Y + Z * Z + W * W);
        return length > 0 ? new Quat(Vector * (1 / length), W / length) : Identity;
      }
    }

    Vec3 Vector => new Vec3(X, Y, Z);
  }

  /// <summary>Where one joint is and how it is turned.</summary>
  public struct JointPose {
    public readonly Vec3 Position;
    public readonly Quat Rotation;

    public JointPose(Vec3 position, Quat rotation) {
      Position = position;
      Rotation = rotation;
    }

    public JointPose Inverse => new JointPose(Rotation.Inverse * (Position * -1), Rotation.Inverse);

    public static JointPose operator *(JointPose parent, JointPose child) =>
        new JointPose(parent.Position + parent.Rotation * child.Position, parent.Rotation * child.Rotation);

    public static JointPose Blend(JointPose a, JointPose b, double share) =>
        new JointPose(a.Position + (b.Position - a.Position) * share, Quat.Slerp(a.Rotation, b.Rotation, share));
  }
}
