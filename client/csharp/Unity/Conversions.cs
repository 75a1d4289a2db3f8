using UnityEngine;

namespace Mocapd.Unity {
  /// <summary>These change the type and not the axes, so subscribe with <see cref="Axes.Unity"/>.</summary>
  public static class Conversions {
    public static Vector3 ToUnity(this Vec3 v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
    public static Quaternion ToUnity(this Quat q) => new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
    public static Vec3 ToMocapd(this Vector3 v) => new Vec3(v.x, v.y, v.z);
    public static Quat ToMocapd(this Quaternion q) => new Quat(q.x, q.y, q.z, q.w);
  }
}
