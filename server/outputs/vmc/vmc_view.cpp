#include "outputs/vmc/vmc_view.hpp"

#include <algorithm>
#include <cctype>

#include "motion/node_rest.hpp"
#include "net/osc_bundles.hpp"
#include "outputs/vmc/vmc_layout.hpp"
#include "program/curve_reader.hpp"
#include "rig/expression_names.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// In Unity's axes.
void write_transform(OscBundles::Words place, const Vec3& position, const Quat& q) {
  OscBundles::write(place, std::array{-position.x, position.y, position.z, q.x, -q.y, -q.z, q.w});
}

std::uint16_t divisor_for(const VmcOutputConfig& config, TickRate rate) {
  return static_cast<std::uint16_t>(std::max(std::lround(rate.hertz() / config.rate.value_or(rate.hertz())), 1L));
}

/// Receivers know the preset expressions by their names in VRM 0.
std::string blend_name(std::string curve, const VmcOutputConfig& config) {
  if (const auto preset = vrm_0_expression(curve)) return std::string(*preset);
  if (config.capitalize_curves) curve[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(curve[0])));
  return curve;
}

class VmcView : public View {
 public:
  VmcView(const Subject& subject, const VmcOutputConfig& config, TickRate rate)
      : View(subject, divisor_for(config, rate)),
        rate_(rate),
        travels_on_root_(config.travel == VmcOutputConfig::Travel::Root),
        turn_(yaw_rotation(to_radians(config.yaw))),
        scale_(static_cast<float>(config.scale)),
        curve_reader_(*subject.body) {
    root_ = bundles_.add("/VMC/Ext/Root/Pos", "root", 7);
    add_bones(*subject.body->rig, config);
    for (const std::string& curve : subject.body->curve_names()) {
      curves_.push_back(bundles_.add("/VMC/Ext/Blend/Val", blend_name(curve, config), 1));
    }
    if (!curves_.empty()) bundles_.add("/VMC/Ext/Blend/Apply", "", 0);
    bundles_.add_integer("/VMC/Ext/OK", 1);
    time_ = bundles_.add("/VMC/Ext/T", "", 1);
  }

  std::size_t most_frame_bytes() const override { return bundles_.datagrams().size() * OscBundles::kMostBundleBytes; }

 private:
  struct SentBone : VmcBoneLayout {
    OscBundles::Words place;
    NodeRest node;                ///< For raw rotations. Otherwise it changes nothing.
    Vec3 offset{0};               ///< As it is sent, for all but the hips.
    Quat rotation = kNoRotation;  ///< In the world, and none in the T-pose.

    /// The rotation that is sent, for a turn from the bone above.
    Quat local(const Quat& turn) const { return glm::conjugate(node.parent_rotation) * turn * node.rotation; }
  };

  void add_bones(const Rig& rig, const VmcOutputConfig& config) {
    const bool is_raw = config.rotations == VmcOutputConfig::Rotations::Raw;
    const Skin& skin = rig.skeleton.skin;
    for (const VmcBoneLayout& layout : lay_out_vmc_bones(rig, config)) {
      SentBone& sent = bones_.emplace_back(SentBone{layout, bundles_.add("/VMC/Ext/Bone/Pos", layout.bone.name(), 7)});
      if (is_raw) {
        sent.node = (*skin.vrm_nodes)[rig.humanoid->map(layout.bone.part, layout.bone.side)];
        sent.offset = sent.node.translation * skin.scale * scale_;
        // A clip's `up` turns the figure, but not what the receiver has above its hips.
        sent.node.rotation = skin.turn * sent.node.rotation;
        if (layout.bone.part != Part::Hips) sent.node.parent_rotation = skin.turn * sent.node.parent_rotation;
      } else {
        sent.offset = (layout.position - bones_[layout.parent].position) * scale_;
      }
    }
  }

  Encoded encode(PoseWorkspace& workspace, Tick tick, bool /*as_datagrams*/) override {
    const Pose& world = workspace.world();
    for (SentBone& bone : bones_) bone.rotation = world.rotations[bone.joint] * bone.from_t_pose;
    for (const SentBone& bone : std::span(bones_).subspan(1)) {
      write_transform(bone.place, bone.offset,
                      bone.local(glm::conjugate(bones_[bone.parent].rotation) * bone.rotation));
    }

    const SentBone& hips = bones_.front();
    const GroundPoint origin = workspace.figure().origin;
    const Vec3 position = turn_ * (world.positions[hips.joint] + Vec3(origin.x, 0, origin.y)) * scale_;
    const Vec3 root = travels_on_root_ ? across(position, kUp) : Vec3(0);
    write_transform(root_, root, kNoRotation);
    write_transform(hips.place, hips.node.world_to_parent * glm::vec4(position - root, 1),
                    hips.local(turn_ * hips.rotation));

    const std::span<const float> values = curve_reader_(workspace.figure());
    for (std::size_t curve = 0; curve < curves_.size(); ++curve)
      OscBundles::write(curves_[curve], values.subspan(curve, 1));

    if (!first_tick_) first_tick_ = tick < rate_.tick_at(kYoungClock) ? 0 : tick;
    OscBundles::write(time_, std::array{static_cast<float>(rate_.seconds_in(tick - *first_tick_).count())});
    return {{}, bundles_.datagrams()};
  }

  /// A clock that an epoch has made older than this is too large for a float, so time counts from the first frame.
  static constexpr std::chrono::hours kYoungClock{24};

  TickRate rate_;
  bool travels_on_root_;
  Quat turn_;
  float scale_;
  CurveReader curve_reader_;
  OscBundles bundles_;
  OscBundles::Words root_;
  OscBundles::Words time_;
  std::vector<SentBone> bones_;  ///< Parents first.
  std::vector<OscBundles::Words> curves_;
  std::optional<Tick> first_tick_;
};

}  // namespace

void check_vmc_rig(const Rig& rig, const VmcOutputConfig& config) {
  if (!rig.humanoid) {
    throw InputError(Fault::RigMismatch, "VMC needs a humanoid, and its rig lacks " + list_of(rig.missing_bones),
                     "character");
  }
  if (config.rotations == VmcOutputConfig::Rotations::Raw && !is_vrm_avatar(rig)) {
    throw InputError(Fault::RigMismatch,
                     "raw rotations need the receiver's VRM as the character's rig, which is " + rig.file_name,
                     "rotations");
  }
}

std::shared_ptr<View> VmcViewMaker::make(const Subject& subject, const StreamContext& context) const {
  try {
    check_vmc_rig(*subject.body->rig, config_);
  } catch (const InputError& error) {
    log::warning("{} is not sent as VMC: {}", in_quotes(subject.name), error.reason());
    return nullptr;
  }
  return std::make_shared<VmcView>(subject, config_, context.rate);
}

}  // namespace mocapd
