#include "net/osc_bundles.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include <arpa/inet.h>
#include <lo/lo.h>

namespace mocapd {
namespace {

/// The time tag 1 means at once.
constexpr std::array<std::uint8_t, 16> kBundleHead = {'#', 'b', 'u', 'n', 'd', 'l', 'e', 0, 0, 0, 0, 0, 0, 0, 0, 1};

void write_word(std::uint8_t* place, std::uint32_t word) {
  word = htonl(word);
  std::memcpy(place, &word, sizeof word);
}

}  // namespace

OscBundles::Words OscBundles::add(const char* address, const std::string& name, std::size_t floats) {
  lo_message message = lo_message_new();
  if (!name.empty()) lo_message_add_string(message, name.c_str());
  for (std::size_t n = 0; n < floats; ++n) lo_message_add_float(message, 0);
  return append(address, message).last(floats * sizeof(float));
}

OscBundles::Words OscBundles::add_integer(const char* address, std::int32_t value) {
  lo_message message = lo_message_new();
  lo_message_add_int32(message, value);
  return append(address, message).last(sizeof value);
}

std::span<std::uint8_t> OscBundles::append(const char* address, void* message) {
  std::size_t size = lo_message_length(message, address);
  if (bundles_.empty() || datagrams_.back().size() + 4 + size > kMostBundleBytes) {
    bundles_.emplace_back(std::max(kMostBundleBytes, kBundleHead.size() + 4 + size));
    std::ranges::copy(kBundleHead, bundles_.back().begin());
    datagrams_.emplace_back(bundles_.back().data(), kBundleHead.size());
  }
  const std::span<std::uint8_t> element = std::span(bundles_.back()).subspan(datagrams_.back().size(), 4 + size);
  write_word(element.data(), static_cast<std::uint32_t>(size));
  lo_message_serialise(message, address, &element[4], &size);
  lo_message_free(message);
  datagrams_.back() = {bundles_.back().data(), datagrams_.back().size() + element.size()};
  return element;
}

void OscBundles::write(Words place, std::span<const float> values) {
  for (std::size_t n = 0; n < values.size(); ++n) write_word(&place[4 * n], std::bit_cast<std::uint32_t>(values[n]));
}

void OscBundles::write_integer(Words place, std::int32_t value) {
  write_word(place.data(), static_cast<std::uint32_t>(value));
}

}  // namespace mocapd
