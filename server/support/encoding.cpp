#include "support/encoding.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <utf8.h>

#include "trim.hpp"

namespace mocapd {

namespace {

/// ICU reads about 40 MB a second, and names are near the start of a file.
constexpr std::size_t kDetectionBytes = std::size_t{64} << 10U;

/// ICU gives this confidence to an encoding that is merely possible.
constexpr std::int32_t kNoEvidence = 10;

/// ICU also offers EBCDIC and other code pages, on no more evidence than one accented letter.
constexpr std::array<std::string_view, 5> kDetected = {"UTF-16LE", "UTF-16BE", "Shift_JIS", "ISO-8859-1",
                                                       "windows-1252"};

/// Programs that say Latin-1 mean this.
constexpr const char* kWestern = "windows-1252";

void require(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("text cannot be decoded: ") + u_errorName(status));
}

std::string encoding_of(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<std::int32_t>(std::min(bytes.size(), kDetectionBytes)),
                 &status);
  std::int32_t count = 0;
  const UCharsetMatch** best_first = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(best_first, static_cast<std::size_t>(count))) {
    std::string name = ucsdet_getName(match, &status);
    if (ucsdet_getConfidence(match, &status) <= kNoEvidence || name == "ISO-8859-1") break;
    if (std::ranges::find(kDetected, name) != kDetected.end()) return name;
  }
  return kWestern;
}

std::string converted(std::string_view bytes, const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding, &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  require(status);

  // It goes by pieces, since ICU counts in 32 bits.
  constexpr std::size_t kPieceBytes = 4096;
  std::string text;
  std::array<char, 4 * kPieceBytes> out{};
  std::array<UChar, kPieceBytes> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  for (std::size_t at = 0; at < bytes.size(); at += kPieceBytes) {
    const std::string_view piece = bytes.substr(at, kPieceBytes);
    const char* source = piece.data();
    char* target = out.data();
    const auto is_last = static_cast<UBool>(at + kPieceBytes >= bytes.size());
    ucnv_convertEx(to.getAlias(), from.getAlias(), &target, out.data() + out.size(), &source, source + piece.size(),
                   pivot.data(), &pivot_read, &pivot_written, pivot.data() + pivot.size(), 0, is_last, &status);
    require(status);
    text.append(out.data(), target);
  }
  return text;
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  // A capture is nearly all ASCII, which whole blocks are passed over as, many times faster.
  constexpr std::size_t kBlock = 256;
  const auto is_ascii = [](const char* block) {
    unsigned char outside = 0;
    for (std::size_t n = 0; n < kBlock; ++n) outside |= static_cast<unsigned char>(block[n] | (block[n] - 1));
    return outside < 0x80;
  };
  while (bytes.size() > kBlock && is_ascii(bytes.data())) bytes.remove_prefix(kBlock);
  return bytes.find('\0') == std::string_view::npos && utf8::is_valid(bytes.begin(), bytes.end());
}

std::string_view decode_text(std::string_view bytes, std::string& storage) {
  bytes = without_marks(bytes);
  // ICU is not asked about UTF-8: it takes English with only a few accents for Latin-1.
  // Some files are padded with zeros.
  if (is_utf8(bytes.substr(0, bytes.find_last_not_of('\0') + 1))) return bytes;
  storage = converted(bytes, encoding_of(bytes).c_str());
  return without_marks(storage);
}

std::string decode_text(std::string_view bytes) {
  std::string storage;
  return std::string(decode_text(bytes, storage));
}

std::string_view decode_marked_text(std::string_view bytes, std::string& storage) {
  UErrorCode status = U_ZERO_ERROR;
  const std::string_view start = bytes.substr(0, 4);
  const char* encoding =
      ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()), nullptr, &status);
  if (encoding == nullptr || !std::string_view(encoding).starts_with("UTF-16")) return without_marks(bytes);
  storage = converted(bytes, encoding);
  return without_marks(storage);
}

}  // namespace mocapd
