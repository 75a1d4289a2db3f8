#include "web/metrics.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace mocapd {
namespace {

double in_seconds(std::chrono::nanoseconds time) { return std::chrono::duration<double>(time).count(); }

class Exposition {
 public:
  void begin(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP mocapd_{0} {2}\n# TYPE mocapd_{0} {1}\n", name, type, help);
  }

  /// `after_name` has any suffix and labels.
  template <class Value>
  void add(Value value, std::string_view after_name = {}) {
    text_ += fmt::format("mocapd_{}{} {}\n", name_, after_name, value);
  }

  /// The bounds are powers of two of a nanosecond, from 8 us to 1 s, which are bounds of the histogram's own buckets.
  void add_histogram(std::string_view name, std::string_view help, const DurationHistogram& histogram) {
    begin(name, "histogram", help);
    for (std::chrono::nanoseconds bound(1 << 13); bound.count() <= 1 << 30; bound *= 2) {
      add(histogram.count_up_to(bound), fmt::format("_bucket{{le=\"{}\"}}", in_seconds(bound)));
    }
    const std::uint64_t count = histogram.count_up_to(std::chrono::nanoseconds::max());
    add(count, R"(_bucket{le="+Inf"})");
    add(in_seconds(histogram.sum()), "_sum");
    add(count, "_count");
  }

  void add_traffic(std::string_view name, std::string_view help, const TickStats& stats, const Tally Traffic::*what) {
    begin(name, "counter", help);
    for (std::size_t n = 0; n < kTransportNames.size(); ++n) {
      add(std::uint64_t{stats.traffic.at(n).*what}, transport_label(n));
    }
  }

  static std::string transport_label(std::size_t index) {
    return fmt::format("{{transport=\"{}\"}}", kTransportNames.at(index));
  }

  const std::string& text() const { return text_; }

 private:
  std::string_view name_;
  std::string text_;
};

}  // namespace

HttpResponse metrics(ControlServices& services) {
  Show& show = services.show;
  const TickStats& stats = show.broadcaster.stats();
  Exposition out;
  out.begin("build_info", "gauge", "Always 1, with the version as a label.");
  out.add(1, "{version=\"" MOCAPD_VERSION "\"}");
  out.add_histogram("tick_lateness_seconds", "From a tick's deadline to the start of its sending.", stats.lateness);
  out.add_histogram("tick_work_seconds", "Spent on preparing and sending a tick.", stats.work);
  out.begin("skipped_ticks_total", "counter", "Ticks that were skipped because the server stalled.");
  out.add(std::uint64_t{stats.late_ticks});
  out.begin("characters", "gauge", "On the stage.");
  out.add(show.editor.cast().size());

  std::array<std::size_t, kTransportNames.size()> subscribers{};
  for (const auto subscriptions = show.broadcaster.subscriptions();
       const auto& [id, member] : subscriptions->members()) {
    if (member.is_subscriber()) ++subscribers.at(static_cast<std::size_t>(member.outlet->transport()));
  }
  out.begin("subscribers", "gauge", "That have a subscription.");
  for (std::size_t n = 0; carries_subscribers(static_cast<Transport>(n)); ++n) {
    out.add(subscribers.at(n), Exposition::transport_label(n));
  }
  out.add_traffic("frames_total", "Frames that were sent.", stats, &Traffic::frames);
  out.add_traffic("sent_bytes_total", "Bytes that were sent.", stats, &Traffic::bytes);
  out.add_traffic("dropped_frames_total", "Frames that there was no room for.", stats, &Traffic::dropped_frames);
  out.add_traffic("refused_messages_total", "Messages that a broker refused.", stats, &Traffic::refused_messages);

  out.begin("control_errors_total", "counter", "Control requests that were refused.");
  auto errors = services.errors();
  errors.try_emplace("internal");  // So that there is a series to watch from the start.
  for (const auto& [kind, count] : errors) out.add(count, fmt::format("{{kind=\"{}\"}}", kind));
  return make_response("text/plain; version=0.0.4; charset=utf-8", out.text());
}

HttpResponse health(const StreamContext& context, const TickStats& stats, Clock::Time now) {
  constexpr std::chrono::seconds kLongestStall(1);
  const Clock::Time overdue = now - context.rate.time_of(stats.last_sent + 1);
  if (overdue <= kLongestStall) return make_response(kPlainText, "ok\n");
  return make_response(kPlainText, fmt::format("the tick has stalled for {:.1f} s\n", in_seconds(overdue)),
                       http::status::service_unavailable);
}

}  // namespace mocapd
