#include "importer/fbx_outline.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "importer/fbx_edits.hpp"
#include "importer/fbx_objects.hpp"
#include "support/encoding.hpp"

namespace mocapd {
namespace {

constexpr double kTicksPerSecond = 46'186'158'000;
constexpr std::int64_t kFarthestTick = std::int64_t{1} << 53U;  ///< About 54 hours, which is past any time code.
constexpr std::int64_t kLinearKeyFlag = 4;
constexpr double kNtsc = 1000.0 / 1001;

/// By `TimeMode`. The default has no rate, and mode 14 has a property of its own.
constexpr std::array<double, 19> kModeRates{0,  120, 100,  60,         50, 48, 30, 30,         30 * kNtsc, 30 * kNtsc,
                                            25, 24,  1000, 24 * kNtsc, 0,  96, 72, 60 * kNtsc, 120 * kNtsc};
constexpr std::size_t kCustomMode = 14;

/// By `RotationOrder`.
constexpr std::array<AxisOrder, 6> kAxisOrders{{kXyz, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

/// The number of one of `count` choices.
std::size_t choice_of(const FbxProperties& properties, std::string_view name, std::size_t count, double otherwise) {
  const double choice = properties.number(name, otherwise);
  return static_cast<std::size_t>(choice >= 0 && choice < static_cast<double>(count) ? choice : otherwise);
}

Vector direction_of(const FbxProperties& settings, const std::string& name, double usual_axis) {
  Vector direction;
  const auto axis = static_cast<unsigned>(choice_of(settings, name, 3, usual_axis));
  direction[axis] = settings.number(name + "Sign", 1) < 0 ? -1 : 1;
  return direction;
}

bool has_keys(const FbxRecord& curve) { return curve.child("KeyTime")[0].integer > 0; }

/// Compressed flags are many, which only keys with tangents of their own need.
bool is_linear(const FbxRecord& curve) {
  const FbxRecord& flags = curve.child("KeyAttrFlags");
  if (flags.children.empty()) return flags.name.empty();
  return std::ranges::all_of(flags.child("a").values,
                             [](const FbxValue& flag) { return (flag.integer & kLinearKeyFlag) != 0; });
}

class OutlineReader {
 public:
  OutlineReader(std::string_view file, Warnings& warnings)
      : root_(read_fbx_records(file)), objects_(root_), edits_(file), warnings_(warnings) {
    read_settings(FbxProperties(root_.child("GlobalSettings")));
    for (const FbxRecord* model : objects_.all("Model")) add_model(*model);
    for (const FbxRecord* geometry : objects_.all("Geometry")) add_morphs(*geometry);
    for (const FbxRecord* stack : objects_.all("AnimationStack")) add_take(*stack);
    hide_what_assimp_aborts_on();
  }

  const FbxOutline& outline() const { return outline_; }
  std::string edited_file() const { return edits_.edited_file(); }

 private:
  void read_settings(const FbxProperties& settings) {
    outline_.metres_per_unit = settings.number("UnitScaleFactor", 1) / 100;
    if (outline_.metres_per_unit <= 0) throw Refusal::damaged("its unit of length is not above 0");

    const Vector up = direction_of(settings, "UpAxis", 1);
    outline_.up = fmt::format("{}{}", up.x + up.y + up.z < 0 ? "-" : "", "xyz"[choice_of(settings, "UpAxis", 3, 1)]);
    if ((direction_of(settings, "CoordAxis", 0) ^ up) * direction_of(settings, "FrontAxis", 2) < 0) {
      warnings_.add("its axes are left-handed, so it plays as its mirror image; export it with right-handed axes");
    }

    const std::size_t mode = choice_of(settings, "TimeMode", kModeRates.size(), 0);
    const double rate = mode == kCustomMode ? settings.number("CustomFrameRate", 0) : kModeRates[mode];
    if (rate >= 1 && rate <= 10'000) outline_.rate = rate;
    edits_.hide(settings.name_in_file("TimeMode"));
  }

  void add_model(const FbxRecord& object) {
    model_numbers_[&object] = outline_.models.size();
    edits_.label(object[1], outline_.models.size());
    const FbxProperties properties = objects_.properties(object);
    const auto taken = [&](std::string_view name, double otherwise = 0) {
      edits_.hide(properties.name_in_file(name));
      return properties.vector(name, otherwise);
    };

    FbxModel& model = outline_.models.emplace_back(FbxModel{name_of(object)});
    const std::string_view kind = object[2].bytes;
    model.is_bone = kind == "LimbNode" || kind == "Limb" || kind == "Root";
    model.is_null = kind == "Null";
    model.inheritance = static_cast<Inheritance>(choice_of(properties, "InheritType", 3, 0));
    model.geometric = {taken("GeometricTranslation"), rotation_from_degrees(taken("GeometricRotation")),
                       taken("GeometricScaling", 1)};
    model.pivots = {rotation_from_degrees(taken("PreRotation")),
                    rotation_from_degrees(taken("PostRotation")),
                    taken("RotationOffset"),
                    taken("RotationPivot"),
                    taken("ScalingOffset"),
                    taken("ScalingPivot")};
    if (properties.number("RotationActive", 0) != 0) {
      model.order = kAxisOrders[choice_of(properties, "RotationOrder", kAxisOrders.size(), 0)];
    } else {
      model.pivots.pre_rotation = model.pivots.post_rotation = {};
    }
    if (model.order == kXyz) edits_.set(FbxProperties(object).value("RotationOrder"), 0);
    model.own = {properties.vector("Lcl Translation"),
                 rotation_from_degrees(properties.vector("Lcl Rotation"), model.order),
                 properties.vector("Lcl Scaling", 1)};
  }

  void add_morphs(const FbxRecord& geometry) {
    const std::size_t first = outline_.morphs.size();
    std::optional<std::int64_t> first_deformer;
    for (const FbxObjects::Link& deformer : objects_.children(geometry, "Deformer")) {
      if ((*deformer.object)[2].bytes != "BlendShape") continue;
      if (!first_deformer) first_deformer = (*deformer.object)[0].integer;
      for (const auto& [channel, connection] : objects_.children(*deformer.object, "Deformer")) {
        edits_.set((*connection)[2], *first_deformer);
        add_morph(*channel, name_of(*deformer.object));
      }
    }
    for (std::size_t morph = first; morph < outline_.morphs.size(); ++morph) {
      outline_.morphs[morph].position = morph - first;
      outline_.morphs[morph].siblings = outline_.morphs.size() - first;
    }
  }

  void add_morph(const FbxRecord& channel, const std::string& deformer_name) {
    // assimp names a target after the channel or after its shape, depending on the mesh's materials.
    edits_.label(channel[1], outline_.morphs.size());
    const std::vector<FbxObjects::Link> shapes = objects_.children(channel, "Geometry");
    for (const FbxObjects::Link& shape : shapes) edits_.label((*shape.object)[1], outline_.morphs.size());
    if (shapes.size() > 1) {
      warnings_.add("blend shapes go straight to their full shapes; export in-between shapes as targets of their own");
    }
    std::string name = name_of(channel);
    if (name.starts_with(deformer_name + '.')) name.erase(0, deformer_name.size() + 1);  // Maya puts it there.
    const double percent = FbxProperties(channel).number("DeformPercent", channel.child("DeformPercent")[0].number);
    outline_.morphs.push_back({name, percent / 100});
  }

  void add_take(const FbxRecord& stack) {
    edits_.label(stack[1], outline_.takes.size());
    FbxTake& take = outline_.takes.emplace_back(FbxTake{name_of(stack)});
    read_span(FbxProperties(stack), take);

    std::vector<FbxObjects::Link> layers = objects_.children(stack, "AnimationLayer");
    std::erase_if(layers, [&](const FbxObjects::Link& layer) { return curves_in(*layer.object).empty(); });
    std::ranges::stable_sort(layers, {}, [](const FbxObjects::Link& layer) {
      return FbxProperties(*layer.object).number("mLayerID", 0);  // MotionBuilder's own order.
    });
    take.has_layers = layers.size() > 1;
    take.curved_models.resize(outline_.models.size());
    if (layers.empty()) return;
    for (std::size_t layer = 1; layer < layers.size(); ++layer) edits_.hide(layers[layer].object->name);
    for (const auto& [target, curve] : curves_in(*layers.front().object)) {
      if (is_linear(*curve)) continue;
      if (target->name == "Model") {
        take.curved_models[model_numbers_.at(target)] = true;
      } else {
        take.has_curved_morphs = true;
      }
    }
  }

  void read_span(const FbxProperties& properties, FbxTake& take) {
    const FbxValue start = properties.value("LocalStart");
    const FbxValue stop = properties.value("LocalStop");
    if (start.integer < stop.integer && start.integer > -kFarthestTick && stop.integer < kFarthestTick) {
      take.span = {start.number / kTicksPerSecond, stop.number / kTicksPerSecond};
    }
    if (!take.span) {
      edits_.hide(properties.name_in_file("LocalStart"));
      edits_.hide(properties.name_in_file("LocalStop"));
      return;
    }
    edits_.set(start, -kFarthestTick);
    edits_.set(stop, kFarthestTick);
    if (!start.bytes.empty()) take.origin = -kFarthestTick / kTicksPerSecond;
  }

  void hide_what_assimp_aborts_on() {
    for (const FbxRecord* curve : objects_.all("AnimationCurve")) {
      if (!has_keys(*curve)) edits_.hide(curve->name);
    }
    for (const FbxRecord* model : objects_.all("Model")) {
      for (const FbxRecord& property : model->child("Properties70").children) {
        const std::string_view type = property[1].bytes;
        if (type == "KTime" || type == "ColorAndAlpha") edits_.hide(type);
      }
    }
  }

  /// Pairs of a model or a morph, and a curve that moves it.
  std::vector<std::pair<const FbxRecord*, const FbxRecord*>> curves_in(const FbxRecord& layer) const {
    std::vector<std::pair<const FbxRecord*, const FbxRecord*>> curves;
    for (const FbxObjects::Link& node : objects_.children(layer, "AnimationCurveNode")) {
      for (const std::string_view type : {"Model", "Deformer"}) {
        for (const auto& [target, connection] : objects_.parents(*node.object, type)) {
          const std::string_view property = (*connection)[3].bytes;
          if (!property.starts_with("Lcl ") && property != "DeformPercent") continue;
          for (const FbxObjects::Link& curve : objects_.children(*node.object, "AnimationCurve")) {
            if (has_keys(*curve.object)) curves.emplace_back(target, curve.object);
          }
        }
      }
    }
    return curves;
  }

  FbxRecord root_;
  FbxObjects objects_;
  FbxEdits edits_;
  Warnings& warnings_;
  FbxOutline outline_;
  std::map<const FbxRecord*, std::size_t> model_numbers_;
};

}  // namespace

FbxOutline take_outline(std::string& file, Warnings& warnings) {
  std::string storage;
  const OutlineReader reader(decode_marked_text(file, storage), warnings);
  file = reader.edited_file();
  return reader.outline();
}

}  // namespace mocapd
