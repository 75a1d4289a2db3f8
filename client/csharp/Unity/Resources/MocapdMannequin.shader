// Draws the mannequin under the built-in pipeline, URP and HDRP alike. Each of them draws a pass that has no LightMode
// tag, and none gives lights to it, so the shader has a fixed light of its own.
Shader "mocapd/Mannequin" {
  Properties {
    _Color ("Colour", Color) = (0.8, 0.8, 0.8, 1)
  }

  SubShader {
    // In the opaque queue, a pipeline may draw only what its own depth pass has drawn. The boxes are still solid.
    Tags { "Queue" = "Transparent" }
    ZWrite On

    Pass {
      CGPROGRAM
      #pragma vertex Vertex
      #pragma fragment Fragment
      #include "UnityCG.cginc"

      fixed4 _Color;

      struct Corner {
        float4 position : POSITION;
        float3 normal : NORMAL;
        UNITY_VERTEX_INPUT_INSTANCE_ID
      };

      struct ShadedCorner {
        float4 position : SV_POSITION;
        float brightness : TEXCOORD0;
        UNITY_VERTEX_OUTPUT_STEREO
      };

      ShadedCorner Vertex(Corner corner) {
        ShadedCorner shaded;
        UNITY_SETUP_INSTANCE_ID(corner);
        UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(shaded);
        shaded.position = UnityObjectToClipPos(corner.position.xyz);
        float3 towardsLight = normalize(float3(0.3, 0.8, 0.5));  // In the world.
        shaded.brightness = 0.6 + 0.4 * dot(UnityObjectToWorldNormal(corner.normal), towardsLight);
        return shaded;
      }

      fixed4 Fragment(ShadedCorner shaded) : SV_Target {
        return fixed4(_Color.rgb * shaded.brightness, 1);
      }
      ENDCG
    }
  }
}
