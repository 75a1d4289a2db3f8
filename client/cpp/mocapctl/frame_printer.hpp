#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "mocapd/client/frame.hpp"

namespace mocapd::ctl {

/// Turns frames into lines of JSON, or into readable lines with a heading before the first of each description.
class FramePrinter {
 public:
  explicit FramePrinter(bool json) : json_(json) {}

  std::string text_for(const client::Frame& frame);

 private:
  /// A description's names, escaped once and not on every tick.
  struct Labels {
    std::weak_ptr<const client::Description> description;
    std::string character;
    std::vector<std::string> joints;
    std::vector<std::string> curves;
  };

  void forget_departed();
  Labels labels_for(const std::shared_ptr<const client::Description>& description) const;
  static std::string json_line(const client::Frame& frame, const Labels& labels);
  static std::string readable_line(const client::Frame& frame, const Labels& labels);

  bool json_;
  std::unordered_map<std::uint32_t, Labels> labels_;  ///< By character.
  std::size_t max_labels_ = 0;  ///< Beyond it, those of the characters that have gone are dropped.
};

}  // namespace mocapd::ctl
