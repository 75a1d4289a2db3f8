#include "config/show_json.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/cue_json.hpp"
#include "config/port_json.hpp"

namespace mocapd {
namespace {

using Source = TimecodeConfig::Source;

ValueType<double> rate_type() {
  static constexpr std::array kRates = {23.976, 23.98, 24.0, 25.0, 29.97, 30.0};
  const auto read = [](const Field& field) {
    const bool is_known = field.is_number() && std::ranges::count(kRates, field.json().get<double>()) > 0;
    if (!is_known) field.fail_expecting("one of the numbers 23.976, 24, 25, 29.97 and 30");
    return field.json().get<double>();
  };
  return {Schema::of({{"enum", kRates}}), read, [](double rate) { return OrderedJson(rate); }};
}

ValueType<TimecodeLabel> label_type() {
  const auto read = [](const Field& field) {
    const std::optional<TimecodeLabel> label = field.is_text() ? parse_label(field.text()) : std::nullopt;
    if (!label) field.fail_expecting(R"(timecode such as "01:00:00:00")");
    return *label;
  };
  return {value::text().schema.with({{"pattern", kLabelPattern}}), read};
}

void finish_format(const Field& object, TimecodeFormat& format) {
  format.is_drop_frame = format.is_drop_frame || format.start.is_drop_frame;
  format.start.is_drop_frame = format.is_drop_frame;
  if (format.is_drop_frame && format.labels_a_second() != 30) {
    object["rate"].fail_expecting("29.97, which is the rate of drop-frame timecode");
  }
  under_path(object["start"].path(), [&] { show_time_of(format.start, format); });
}

void finish_timecode(const Field& object, TimecodeConfig& timecode) {
  finish_format(object, timecode.format);
  const auto only_for = [&](bool applies, std::string_view what, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      if (object[key] && !applies) object[key].fail(fmt::format("is only for {}", what));
    }
  };
  const bool reads_path = timecode.source == Source::Mtc || timecode.source == Source::Ltc;
  only_for(timecode.source.has_value(), R"(timecode that has a "source")", {"offset", "freewheel"});
  only_for(timecode.source == Source::ArtNet, "the source artnet", {"host", "port", "allow", "stream"});
  only_for(reads_path, "the sources mtc and ltc", {"path"});
  only_for(timecode.source == Source::Ltc, "the source ltc", {"sample_rate", "channels", "channel"});
  if (reads_path && !object["path"]) object["path"].fail_expecting("the path of a device or a pipe");
  if (timecode.pcm.channel > timecode.pcm.channels) {
    object["channel"].fail(fmt::format(R"(is more than "channels", which is {})", timecode.pcm.channels));
  }
}

ValueType<TimecodeConfig> timecode_type() {
  using namespace value;
  using Config = TimecodeConfig;
  const auto format = FieldTable<TimecodeFormat>()
                          .add("rate", &TimecodeFormat::rate, rate_type(), "The frames a second.")
                          .add("drop_frame", &TimecodeFormat::is_drop_frame, boolean(),
                               "Whether written times are in drop frame, even with no semicolon.")
                          .add("start", &TimecodeFormat::start, label_type(), "The label of show time 0.");
  const auto pcm =
      FieldTable<PcmFormat>()
          .add("sample_rate", &PcmFormat::sample_rate, whole_number(8000, 192'000), "For ltc: the samples a second.")
          .add("channels", &PcmFormat::channels, whole_number(1, 64), "For ltc: how many the audio has.")
          .add("channel", &PcmFormat::channel, whole_number(1, 64), "For ltc: the one that has the timecode.");
  return FieldTable<Config>()
      .add("source", &Config::source, choice<Source>(kTimecodeSourceNames),
           "What the show's clock chases. Without this, timecode is only a way to write times.")
      .add_all(format, &Config::format)
      .add("offset", &Config::offset, seconds(-86'400, 86'400),
           "The seconds by which the show runs ahead of the timecode.")
      .add("freewheel", &Config::freewheel, seconds(0.3, 86'400),
           "The seconds of silence through which the show runs on.")
      .add_all(port_fields<Config>(), std::identity())
      .add("allow", &Config::allow, list(name(), kMostAllowed),
           "For artnet: the addresses or networks that are obeyed.")
      .add("stream", &Config::stream, whole_number(0, 255), "For artnet: the id of the stream to chase.")
      .add("path", &Config::path, path(), "For mtc and ltc: the device or the pipe to read.")
      .add_all(pcm, &Config::pcm)
      .then(finish_timecode)
      .type();
}

}  // namespace

ValueType<ShowConfig> show_type() {
  return FieldTable<ShowConfig>()
      .add("autoplay", &ShowConfig::autoplay, value::boolean(), "False holds the clock at 0 until show.play.")
      .add("timecode", &ShowConfig::timecode, timecode_type(), "How timecode counts, and where it comes from.")
      .add("cues", &ShowConfig::cues, cue_sheet(), "The cues. Those that wait are fired in this order.")
      .type();
}

}  // namespace mocapd
