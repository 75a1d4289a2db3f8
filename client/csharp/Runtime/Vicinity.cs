using System;

namespace Mocapd {
  /// <summary>
  /// All that is within a radius of a point, measured along the ground. It is in the subscription's own axes and units.
  /// </summary>
  public struct Vicinity : IEquatable<Vicinity> {
    public readonly Vec3 Centre;
    public readonly double Radius;

    /// <exception cref="ArgumentException">A number is not finite, or the radius is negative.</exception>
    public Vicinity(Vec3 centre, double radius) {
      if (!IsFinite(centre.X) || !IsFinite(centre.Y) || !IsFinite(centre.Z) || !IsFinite(radius) || radius < 0) {
        throw new ArgumentException("a vicinity must have a finite centre, and a finite radius of 0 or more");
      }
      Centre = centre;
      Radius = radius;
    }

    public bool Equals(Vicinity other) =>
        Centre.X == other.Centre.X && Centre.Y == other.Centre.Y && Centre.Z == other.Centre.Z &&
        Radius == other.Radius;

    public override bool Equals(object other) => other is Vicinity && Equals((Vicinity)other);
    public override int GetHashCode() => (Centre.X + 3 * Centre.Y + 7 * Centre.Z + 31 * Radius).GetHashCode();

    static bool IsFinite(double number) => !double.IsNaN(number) && !double.IsInfinity(number);
  }
}
