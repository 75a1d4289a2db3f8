#include "frame_printer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "text.hpp"

namespace mocapd::ctl {
namespace {

/// The shortest form that reads back as the same `Number`.
template <typename Number>
void append_number(std::string& line, Number number) {
  std::array<char, 32> digits;
  line.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

const char* json_contacts(client::Contacts contacts) {
  if (contacts.left_foot) return contacts.right_foot ? R"(["left_foot", "right_foot"])" : R"(["left_foot"])";
  return contacts.right_foot ? R"(["right_foot"])" : "[]";
}

std::string heading(const client::Description& description) {
  std::string parts = counted(std::to_string(description.joints.size()), "joint");
  if (!description.curves.empty()) parts += ", " + counted(std::to_string(description.curves.size()), "curve");
  return fmt::format("# {}: {}, {} format, {:g} Hz, revision {}\n", printable(description.name), parts,
                     to_string(description.format), description.tick_rate, description.revision);
}

/// A face has dozens of curves, so a line has room only for those that are furthest from 0.
std::string strongest_curves(const std::vector<float>& values, const std::vector<std::string>& names) {
  constexpr std::size_t most_shown = 3;
  constexpr float least_shown = 0.005F;  // Less would print as 0.00.
  const auto strength = [&](std::size_t curve) { return std::abs(values[curve]); };
  std::vector<std::size_t> active;
  for (std::size_t curve = 0; curve < values.size(); ++curve) {
    if (strength(curve) > least_shown) active.push_back(curve);
  }
  std::ranges::stable_sort(active, std::greater(), strength);

  std::string text;
  for (std::size_t rank = 0; rank < std::min(active.size(), most_shown); ++rank) {
    text += fmt::format("  {} {:.2f}", names[active[rank]], values[active[rank]]);
  }
  if (active.size() > most_shown) text += fmt::format("  and {} more", active.size() - most_shown);
  return text;
}

}  // namespace

std::string FramePrinter::text_for(const client::Frame& frame) {
  if (labels_.size() > max_labels_) forget_departed();
  Labels& labels = labels_[frame.description->character];
  const bool is_new = labels.description.lock() != frame.description;
  if (is_new) labels = labels_for(frame.description);

  if (json_) return json_line(frame, labels);
  return (is_new ? heading(*frame.description) : "") + readable_line(frame, labels);
}

void FramePrinter::forget_departed() {
  std::erase_if(labels_, [](const auto& entry) { return entry.second.description.expired(); });
  max_labels_ = 2 * labels_.size();
}

FramePrinter::Labels FramePrinter::labels_for(const std::shared_ptr<const client::Description>& description) const {
  const auto escape = json_ ? json_string : printable;
  Labels labels{description, escape(description->name)};
  for (const client::Joint& joint : description->joints) labels.joints.push_back(escape(joint.name));
  for (const std::string& curve : description->curves) labels.curves.push_back(escape(curve));
  return labels;
}

std::string FramePrinter::json_line(const client::Frame& frame, const Labels& labels) {
  const std::string show_time = frame.show_time ? fmt::format(R"(, "show_time": {})", *frame.show_time) : "";
  std::string line = fmt::format(R"({{"character": {}, "tick": {}, "playhead": {}{}, "pass": {}, "item": {}, )"
                                 R"("state": "{}", "jump": {}, "contacts": {}, "joints": {{)",
                                 labels.character, frame.tick, frame.playhead, show_time, frame.pass, frame.item,
                                 to_string(frame.state), frame.jump, json_contacts(frame.contacts));
  const std::vector<double> shifted = frame.values_with_origin();
  for (std::size_t index = 0; index < labels.joints.size(); ++index) {
    const client::Joint& joint = frame.description->joints[index];
    line.append(index > 0 ? ", " : "").append(labels.joints[index]).append(": [");
    for (std::size_t i = joint.first_value; i < joint.first_value + joint.value_count; ++i) {
      if (i > joint.first_value) line += ", ";
      // Only a value that the origin has moved needs a double's digits.
      if (shifted[i] == frame.values[i]) {
        append_number(line, frame.values[i]);
      } else {
        append_number(line, shifted[i]);
      }
    }
    line += ']';
  }
  for (std::size_t index = 0; index < labels.curves.size(); ++index) {
    line.append(index > 0 ? ", " : R"(}, "curves": {)").append(labels.curves[index]).append(": ");
    append_number(line, frame.curves[index]);
  }
  return line += "}}\n";
}

std::string FramePrinter::readable_line(const client::Frame& frame, const Labels& labels) {
  const client::Point root = frame.world_position(0);
  const std::string show_time = frame.show_time ? fmt::format("  show {:7.3f} s", *frame.show_time) : "";
  return fmt::format("{}  tick {}  {:<8} {:7.3f} s{}  pass {}  item {}  {} at {:7.3f} {:7.3f} {:7.3f}{}{}\n",
                     labels.character, frame.tick, to_string(frame.state), frame.playhead, show_time, frame.pass,
                     frame.item, labels.joints.front(), root.x, root.y, root.z,
                     strongest_curves(frame.curves, labels.curves), frame.jump ? "  jump" : "");
}

}  // namespace mocapd::ctl
