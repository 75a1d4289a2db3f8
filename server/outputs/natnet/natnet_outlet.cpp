#include "outputs/natnet/natnet_outlet.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace mocapd {
namespace {

/// More than a message needs beside its entries.
constexpr std::size_t kFramingBytes = 128;
constexpr std::size_t kRoomForEntries = kMostNatNetBytes - kFramingBytes;

/// Each takes 38 bytes of a frame at the least.
constexpr std::size_t kMostViews = kRoomForEntries / 38;

constexpr std::uint16_t kDescriptionsChanged = 2;

using EntriesOf = const NatNetView::Entries& (NatNetView::*)() const;

/// A count, and then every view's entries.
void add_list(NatNetWriter& out, std::span<const NatNetView* const> views, EntriesOf entries_of) {
  std::int32_t count = 0;
  for (const NatNetView* view : views) count += (view->*entries_of)().count;
  out.add<std::int32_t>(count);
  for (const NatNetView* view : views) out.add_bytes((view->*entries_of)().writer.bytes());
}

void write_descriptions(NatNetWriter& out, std::span<const NatNetView* const> views) {
  out.begin(NatNetMessage::Descriptions);
  add_list(out, views, &NatNetView::descriptions);
  out.finish();
}

}  // namespace

NatNetOutlet::NatNetOutlet(std::string address, std::shared_ptr<NatNetHandover> handover, const Timing& timing,
                           std::shared_ptr<const void> owner)
    : Outlet(Transport::NatNet, std::move(address)),
      handover_(std::move(handover)),
      timing_(timing),
      owner_(std::move(owner)) {
  views_.reserve(kMostViews);
  described_.reserve(kMostViews);
  destinations_.reserve(NatNetHandover::kMostClients);
  const std::scoped_lock lock(handover_->mutex);
  write_descriptions(handover_->descriptions, {});
}

void NatNetOutlet::send(const Feeds& feeds, const Sending& sending) {
  const bool is_due = sending.tick % timing_.rate_divisor == 0;
  if (!is_due) {
    // The first frame may be far off, and clients ask for the descriptions as soon as they connect.
    if (!has_handed_over_) hand_over(choose_views(feeds, is_due));
    return;
  }
  const std::size_t left_out = choose_views(feeds, is_due);
  write_frame(sending, hand_over(left_out));
  for (const UdpPeer& destination : destinations_) sending.datagrams.add(*this, destination, {&datagram_, 1}, true);
  count(&Traffic::dropped_frames, left_out * destinations_.size(), sending.stats);
}

std::size_t NatNetOutlet::choose_views(const Feeds& feeds, bool is_due) {
  views_.clear();
  std::size_t left_out = 0;
  std::size_t frame_room = kRoomForEntries;
  std::size_t description_room = kRoomForEntries;
  for (const std::shared_ptr<Feed>& feed : feeds) {
    if (is_due && !feed->view->has_frame()) continue;
    const auto& view = static_cast<const NatNetView&>(*feed->view);  // NOLINT(*-static-cast-downcast)
    const std::size_t description_bytes = view.descriptions().writer.bytes().size();
    if (view.most_frame_bytes() > frame_room || description_bytes > description_room) {
      ++left_out;
      continue;
    }
    frame_room -= view.most_frame_bytes();
    description_room -= description_bytes;
    views_.push_back(&view);
  }
  return left_out;
}

bool NatNetOutlet::hand_over(std::size_t left_out) {
  const std::unique_lock lock(handover_->mutex, std::try_to_lock);
  if (!lock) return false;  // The next tick will do.
  destinations_.assign(handover_->destinations.begin(), handover_->destinations.end());
  has_handed_over_ = handover_->has_ticked = true;
  handover_->left_out = left_out;
  const bool has_returning_client = std::exchange(handover_->has_returning_client, false);
  if (std::ranges::equal(views_, described_, {}, &View::id)) return has_returning_client;

  described_.clear();
  for (const NatNetView* view : views_) described_.push_back(view->id());
  write_descriptions(handover_->descriptions, views_);
  return true;
}

void NatNetOutlet::write_frame(const Sending& sending, bool has_new_descriptions) {
  const Tick number = sending.tick / timing_.rate_divisor;
  const Seconds time = timing_.rate.seconds_in(sending.tick);
  const auto due = static_cast<std::uint64_t>(timing_.rate.time_of(sending.tick).count());

  frame_.begin(NatNetMessage::Frame);
  frame_.add<std::int32_t>(static_cast<std::int32_t>(number & std::numeric_limits<std::int32_t>::max()));
  frame_.add_zeros(2 * sizeof(std::int32_t));  // There are no marker sets and no unlabelled markers.
  add_list(frame_, views_, &NatNetView::rigid_bodies);
  add_list(frame_, views_, &NatNetView::skeletons);
  frame_.add_zeros(3 * sizeof(std::int32_t));  // Nor are there labelled markers, force plates or devices.
  write_timecode(sending.show_time ? timing_.rate.seconds_in(*sending.show_time) : time);
  frame_.add<double>(time.count());
  frame_.add<std::uint64_t>(due);  // When cameras would have seen it.
  frame_.add<std::uint64_t>(due);  // When their data would have arrived.
  frame_.add<std::uint64_t>(static_cast<std::uint64_t>(sending.clock.now().count()));
  frame_.add<std::uint16_t>(has_new_descriptions ? kDescriptionsChanged : 0);
  frame_.add<std::int32_t>(0);
  datagram_ = frame_.finish();
}

/// The subframe counts the frames that have been sent since the label began.
void NatNetOutlet::write_timecode(Seconds time) {
  constexpr Seconds kRounding(1e-6);
  const Seconds rounded = time + kRounding;
  const TimecodeLabel label = timing_.timecode.label_at(rounded);
  for (const int part : {label.frames, label.seconds, label.minutes, label.hours}) {
    frame_.add<std::uint8_t>(static_cast<std::uint8_t>(part));
  }
  const Seconds into_label(std::fmod(rounded.count(), timing_.timecode.frame().count()));
  frame_.add<std::uint32_t>(static_cast<std::uint32_t>(into_label / timing_.rate.seconds_in(timing_.rate_divisor)));
}

}  // namespace mocapd
