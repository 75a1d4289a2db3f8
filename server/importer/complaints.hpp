#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace mocapd {

/// Why a file is not imported, and what to do about it. The server puts the file's name in front.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  static Refusal damaged(const std::string& fault) {
    return Refusal{"it is damaged (" + fault + "), so copy or export it again"};
  }
};

/// Sentences about what is imported inexactly, with no repeats.
class Warnings {
 public:
  void add(std::string sentence) {
    if (sentences_.size() == kMostSentences || std::ranges::find(sentences_, sentence) != sentences_.end()) return;
    sentences_.push_back(std::move(sentence));
  }

  const std::vector<std::string>& sentences() const { return sentences_; }

 private:
  static constexpr std::size_t kMostSentences = 20;

  std::vector<std::string> sentences_;
};

}  // namespace mocapd
