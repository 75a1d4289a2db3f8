#include "outputs/osc_view.hpp"

#include <limits>

#include "net/osc_bundles.hpp"
#include "program/curve_reader.hpp"
#include "support/text.hpp"
#include "wire/frame_values.hpp"

namespace mocapd {
namespace {

/// A name as one part of an address, in which OSC gives a meaning to spaces, slashes and wildcards.
std::string address_part(std::string_view name) { return "/" + percent_encoded(name, "-_.:"); }

class OscView : public View {
 public:
  OscView(const Subject& subject, const OscOutputConfig& config)
      : View(subject, config.options.rate_divisor),
        values_(subject.body->skeleton, config.options),
        numbers_(values_.count()),
        width_(values_.count() / values_.joints()),
        curve_reader_(*subject.body) {
    const std::string character = config.prefix + address_part(subject.name);
    for (const Joint& joint : values_.projection().skeleton().joints) {
      joints_.push_back(bundles_.add((character + "/joint" + address_part(joint.name)).c_str(), "", width_));
    }
    for (const std::string& curve : subject.body->curve_names()) {
      curves_.push_back(bundles_.add((character + "/curve" + address_part(curve)).c_str(), "", 1));
    }
    tick_ = bundles_.add_integer((character + "/tick").c_str(), 0);
  }

  std::size_t most_frame_bytes() const override { return bundles_.datagrams().size() * OscBundles::kMostBundleBytes; }

 private:
  Encoded encode(PoseWorkspace& workspace, Tick tick, bool /*as_datagrams*/) override {
    const Figure& figure = workspace.figure();
    values_.write(values_.pose_of(workspace), workspace, numbers_.data());
    const Vec3 shift = values_.projection().shift_to(figure.origin);
    for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
      const std::span<float> row = std::span(numbers_).subspan(joint * width_, width_);
      row[0] += shift.x;
      row[1] += shift.y;
      row[2] += shift.z;
      OscBundles::write(joints_[joint], row);
    }

    const std::span<const float> curves = curve_reader_(figure);
    for (std::size_t curve = 0; curve < curves_.size(); ++curve) {
      OscBundles::write(curves_[curve], curves.subspan(curve, 1));
    }
    OscBundles::write_integer(tick_, static_cast<std::int32_t>(tick & std::numeric_limits<std::int32_t>::max()));
    return {{}, bundles_.datagrams()};
  }

  FrameValues values_;
  std::vector<float> numbers_;
  std::size_t width_;  ///< How many numbers a joint has. Its position comes first.
  CurveReader curve_reader_;
  OscBundles bundles_;
  std::vector<OscBundles::Words> joints_;
  std::vector<OscBundles::Words> curves_;
  OscBundles::Words tick_;
};

}  // namespace

std::shared_ptr<View> OscViewMaker::make(const Subject& subject, const StreamContext& /*context*/) const {
  return std::make_shared<OscView>(subject, config_);
}

}  // namespace mocapd
