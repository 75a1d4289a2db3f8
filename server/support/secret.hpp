#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace mocapd {

/// From the system's secure generator, and never 0.
std::uint64_t random_id();

/// Takes a time that says nothing of where the two differ.
bool secrets_match(std::string_view a, std::string_view b);

/// What a file that holds a secret has, without the space around it. Its encoding is never guessed at.
/// Throws InputError if it is unusable.
std::string read_secret(const std::filesystem::path& path);

/// Signs short messages with a random key that never leaves the process.
class Signer {
 public:
  Signer();
  std::uint64_t sign(std::span<const std::byte> message) const;

 private:
  std::array<unsigned char, 16> key_{};
};

}  // namespace mocapd
