using System;
using System.Collections.Generic;

namespace Mocapd {
  /// <summary>
  /// Gives one character's pose at any moment, a little behind the stream. Frames are spaced by the server's clock, so
  /// uneven arrival does not show. It never extrapolates, and never blends across a jump or a change of rig.
  /// It belongs to one thread.
  /// </summary>
  public sealed class Interpolator {
    const int MaxFrames = 1024;
    const double MaxDrift = 0.002;  // Seconds a second by which the two clocks may part.
    const double MaxLateness = 1;  // Seconds. A later frame means that a clock has stepped, as after a sleep.

    readonly List<Frame> frames = new List<Frame>();
    JointPose[] laterPose = Array.Empty<JointPose>();
    double clockOffset;  // Our clock minus the server's, by the frames that came quickest.

    /// <summary>Seconds that a frame may be late without a stutter. The pose trails by this and one frame.</summary>
    public double Delay { get; set; } = 0.03;

    /// <summary>The frame at or before the last sample, or null before the first.</summary>
    public Frame Frame { get; private set; }

    /// <summary>The last sample, relative to each parent. The array is reused while the rig keeps its size.</summary>
    public JointPose[] LocalPose { get; private set; } = Array.Empty<JointPose>();

    /// <summary>The last sample's curves, in the description's order. The array is reused likewise.</summary>
    public float[] Curves { get; private set; } = Array.Empty<float>();

    /// <summary>Takes the next frame, and when it came on the clock that <see cref="Sample"/> is given.</summary>
    public void Add(Frame frame, double arrival) {
      Frame newest = frames.Count > 0 ? frames[frames.Count - 1] : null;
      double offset = arrival - TimeOf(frame);
      if (newest == null || newest.Description.RunId != frame.Description.RunId || frame.TimeNs <= newest.TimeNs ||
          offset > clockOffset + MaxLateness) {
        frames.Clear();
        clockOffset = offset;
      } else {
        clockOffset = Math.Min(offset, clockOffset + MaxDrift * (TimeOf(frame) - TimeOf(newest)));
      }
      if (frames.Count == MaxFrames) frames.RemoveAt(0);
      frames.Add(frame);
    }

    /// <summary>Sets the frame and the pose for a moment, never an earlier one. False if no frame has come.</summary>
    public bool Sample(double now) {
      if (frames.Count == 0) return false;
      Description newest = frames[frames.Count - 1].Description;
      double time = now - clockOffset - Delay - newest.Options.RateDivisor / newest.TickRate;
      int past = 0;
      while (past + 1 < frames.Count && TimeOf(frames[past + 1]) <= time) past++;
      frames.RemoveRange(0, past);

      Frame = frames[0];
      if (LocalPose.Length != Frame.Description.Joints.Count) {
        LocalPose = new JointPose[Frame.Description.Joints.Count];
        laterPose = new JointPose[LocalPose.Length];
      }
      Frame.GetLocalPose(LocalPose);
      if (Curves.Length != Frame.Curves.Count) Curves = new float[Frame.Curves.Count];
      for (int curve = 0; curve < Curves.Length; curve++) Curves[curve] = Frame.Curves[curve];
      if (frames.Count > 1 && time > TimeOf(Frame) && Continues(Frame, frames[1])) BlendTowards(frames[1], time);
      return true;
    }

    static double TimeOf(Frame frame) => frame.TimeNs * 1e-9;

    static bool Continues(Frame earlier, Frame later) =>
        later.Description == earlier.Description && later.JumpCount == earlier.JumpCount && !later.Jump;

    /// <summary>Relative to each parent, so that bones keep their lengths.</summary>
    void BlendTowards(Frame later, double time) {
      double share = (time - TimeOf(Frame)) / ((later.TimeNs - Frame.TimeNs) * 1e-9);
      later.GetLocalPose(laterPose);
      for (int joint = 0; joint < LocalPose.Length; joint++) {
        LocalPose[joint] = JointPose.Blend(LocalPose[joint], laterPose[joint], share);
      }
      for (int curve = 0; curve < Curves.Length; curve++) {
        Curves[curve] = (float)((1 - share) * Curves[curve] + share * later.Curves[curve]);
      }
    }
  }
}
