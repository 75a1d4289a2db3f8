#pragma once

#include "config/output_config.hpp"
#include "engine/view.hpp"
#include "outputs/natnet/natnet_packet.hpp"
#include "wire/frame_values.hpp"

namespace mocapd {

/// One character's share of NatNet's messages, each of which holds all the characters.
class NatNetView : public View {
 public:
  /// Entries of one of a message's lists.
  struct Entries {
    std::int32_t count = 0;
    NatNetWriter writer;
  };

  /// A rigid body's id is its character's times this, plus its joint's number.
  static constexpr std::size_t kIdsACharacter = 1000;

  NatNetView(const Subject& subject, const NatNetOutputConfig& config);

  std::size_t most_frame_bytes() const override { return frame_bytes_; }

  const Entries& descriptions() const { return descriptions_; }
  const Entries& rigid_bodies() const { return rigid_bodies_; }
  const Entries& skeletons() const { return skeletons_; }

 private:
  Encoded encode(PoseWorkspace& workspace, Tick tick, bool as_datagrams) override;
  void describe_skeleton(const std::string& character);
  void describe_rigid_bodies(const std::string& character);

  std::int32_t rigid_body_id(JointIndex joint) const;

  std::int32_t skeleton_id_;
  bool has_local_bones_;
  FrameValues values_;
  std::vector<std::int32_t> numbers_;  ///< Of the joints that are sent. They count from 1 in the whole rig.
  std::size_t frame_bytes_ = 0;
  Entries descriptions_;
  Entries rigid_bodies_;
  Entries skeletons_;
};

class NatNetViewMaker : public ViewMaker {
 public:
  explicit NatNetViewMaker(NatNetOutputConfig config) : config_(std::move(config)) {}

  std::shared_ptr<View> make(const Subject& subject, const StreamContext& context) const override;

 private:
  NatNetOutputConfig config_;
};

}  // namespace mocapd
