using System.Collections.Generic;
using UnityEngine;

namespace Mocapd.Unity {
  /// <summary>Drives each blend shape that has the name of a curve.</summary>
  sealed class BlendShapes {
    sealed class Shape {
      public SkinnedMeshRenderer Renderer;
      public int Index, Curve;
      public float RestWeight;
      public float FullWeight;  // What a curve of 1 becomes. Importers differ: some make it 100, and some 1.

      public void Set(float weight) {
        if (Renderer != null) Renderer.SetBlendShapeWeight(Index, weight);
      }
    }

    readonly List<Shape> shapes = new List<Shape>();

    /// <summary>The shapes that the last rig drove first go back to the weights that they had before it.</summary>
    public void Bind(Description description, IEnumerable<SkinnedMeshRenderer> renderers) {
      foreach (Shape shape in shapes) shape.Set(shape.RestWeight);
      shapes.Clear();
      foreach (SkinnedMeshRenderer renderer in renderers) {
        Mesh mesh = renderer.sharedMesh;
        for (int index = 0; mesh != null && index < mesh.blendShapeCount; index++) {
          int curve = description.IndexOfCurve(mesh.GetBlendShapeName(index));
          if (curve < 0) continue;
          shapes.Add(new Shape {
            Renderer = renderer,
            Index = index,
            Curve = curve,
            RestWeight = renderer.GetBlendShapeWeight(index),
            FullWeight = mesh.GetBlendShapeFrameWeight(index, mesh.GetBlendShapeFrameCount(index) - 1),
          });
        }
      }
    }

    public void Apply(IReadOnlyList<float> curves) {
      foreach (Shape shape in shapes) shape.Set(shape.FullWeight * curves[shape.Curve]);
    }
  }
}
