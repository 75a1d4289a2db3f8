#include "support/secret.hpp"

#include <bit>
#include <stdexcept>

#include <sodium.h>

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text_file.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

void start_sodium() {
  if (sodium_init() < 0) throw std::runtime_error("the system has no source of random numbers");
}

std::array<unsigned char, crypto_generichash_BYTES> digest(std::string_view text) {
  std::array<unsigned char, crypto_generichash_BYTES> hash{};
  crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                     nullptr, 0);
  return hash;
}

}  // namespace

std::uint64_t random_id() {
  start_sodium();
  std::uint64_t id = 0;
  while (id == 0) randombytes_buf(&id, sizeof id);
  return id;
}

bool secrets_match(std::string_view a, std::string_view b) {
  start_sodium();
  return sodium_memcmp(digest(a).data(), digest(b).data(), crypto_generichash_BYTES) == 0;
}

std::string read_secret(const std::filesystem::path& path) {
  constexpr std::size_t kLongestSecret = 16384;
  std::string storage;
  std::string secret(secret_in(decode_marked_text(FileBytes(path, kLongestSecret).view(), storage)));
  if (secret.empty()) throw InputError(Fault::BadFile, path.string() + " is empty");
  if (!is_utf8(secret)) throw InputError(Fault::BadFile, path.string() + " is not UTF-8 text; save it as UTF-8");
  return secret;
}

Signer::Signer() {
  static_assert(sizeof key_ == crypto_shorthash_KEYBYTES);
  start_sodium();
  crypto_shorthash_keygen(key_.data());
}

std::uint64_t Signer::sign(std::span<const std::byte> message) const {
  std::array<unsigned char, crypto_shorthash_BYTES> signature{};
  crypto_shorthash(signature.data(), reinterpret_cast<const unsigned char*>(message.data()), message.size(),
                   key_.data());
  return std::bit_cast<std::uint64_t>(signature);
}

}  // namespace mocapd
