#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "importer/complaints.hpp"
#include "importer/fbx_transform.hpp"

namespace mocapd {

/// How a node takes on the scale above it, in the order of FBX's `InheritType`.
enum class Inheritance { WithoutShear, Whole, WithoutParentsScale };

/// A node of the scene.
struct FbxModel {
  std::string name;
  bool is_bone = false;
  bool is_null = false;  ///< A plain group or locator.
  Trs own;               ///< At rest, without the pivots.
  Pivots pivots;
  Trs geometric;  ///< It moves the node's mesh, and not its children.
  AxisOrder order = kXyz;
  Inheritance inheritance = Inheritance::Whole;
};

/// A blend shape channel, which becomes a morph target.
struct FbxMorph {
  std::string name;
  double weight = 0;         ///< At rest, where 1 is the whole shape.
  std::size_t position = 0;  ///< Among its mesh's channels.
  std::size_t siblings = 0;  ///< The number of those, with itself.
};

struct TimeSpan {
  double start = 0;  ///< Seconds.
  double stop = 0;
};

struct FbxTake {
  std::string name;
  std::optional<TimeSpan> span;
  double origin = 0;                ///< The time, in seconds, from which assimp counts the keys.
  bool has_layers = false;          ///< Whether more than one layer has curves. Only the first is read.
  std::vector<bool> curved_models;  ///< Those that have keys that are not linear.
  bool has_curved_morphs = false;
};

/// What assimp does not tell of an FBX file, or tells wrongly.
struct FbxOutline {
  double metres_per_unit = 0.01;
  std::string up;
  std::optional<double> rate;  ///< Frames a second.
  std::vector<FbxModel> models;
  std::vector<FbxMorph> morphs;
  std::vector<FbxTake> takes;
};

/// Reads the outline, and edits `file` so that assimp reads the rest rightly:
///
/// - Models, morphs and takes are labelled with their places in the outline, since assimp confuses namesakes.
/// - Pivots are hidden. assimp turns post-rotations the wrong way, and loses the keys of a node that has a pivot.
/// - Each take's span is widened, since assimp drops the keys outside it that decide the values inside it.
/// - Layers above the first are hidden, since assimp lets them replace it.
/// - A mesh's blend shapes are joined into one, since assimp numbers the channels of each from 0.
/// - Curves with no keys, and a model's own times and colours, are hidden, since assimp aborts on them.
/// - The frame rate is hidden, so that assimp's times are seconds.
FbxOutline take_outline(std::string& file, Warnings& warnings);

}  // namespace mocapd
