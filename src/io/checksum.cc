#include "io/checksum.h"

#include <algorithm>
#include <array>

#include "base/error.h"

namespace uat {
namespace {

constexpr std::string_view kChecksumPrefix = "crc32:";
constexpr std::string_view kBlankDigits = "00000000";

// The CRC-32 of zlib and PNG, so that any language can check a file.
constexpr std::array<uint32_t, 256> kCrcTable = [] {
  std::array<uint32_t, 256> table{};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? 0xEDB88320U : 0);
    table[byte] = crc;
  }
  return table;
}();

// The checksum of a file whose own digits, at `place`, are taken as zeros.
std::string ChecksumDigits(std::string_view bytes, size_t place) {
  uint32_t crc = ~0U;
  for (const std::string_view part :
       {bytes.substr(0, place), kBlankDigits, bytes.substr(place + kBlankDigits.size())}) {
    for (const char byte : part) {
      crc = kCrcTable[(crc ^ static_cast<uint8_t>(byte)) & 0xFFU] ^ (crc >> 8U);
    }
  }
  std::string digits;
  for (int shift = 28; shift >= 0; shift -= 4) digits += "0123456789abcdef"[(~crc >> shift) & 0xFU];
  return digits;
}

// Inside a string, the closing quote would be escaped, so users' text cannot match.
size_t ChecksumPlace(std::string_view bytes, std::string_view digits) {
  const size_t found = bytes.find(Join("\"", kChecksumPrefix, digits, "\""));
  if (found == std::string_view::npos || digits.size() != kBlankDigits.size()) {
    Fail(Fault::kInvalidFile, "it is damaged: its checksum is malformed");
  }
  return found + 1 + kChecksumPrefix.size();
}

}  // namespace

std::string BlankChecksum() { return Join(kChecksumPrefix, kBlankDigits); }

void FillChecksum(std::string& bytes) {
  const size_t place = ChecksumPlace(bytes, kBlankDigits);
  bytes.replace(place, kBlankDigits.size(), ChecksumDigits(bytes, place));
}

void RequireChecksum(std::string_view bytes, std::string_view checksum) {
  const std::string_view digits =
      checksum.substr(std::min(kChecksumPrefix.size(), checksum.size()));
  if (ChecksumDigits(bytes, ChecksumPlace(bytes, digits)) != digits) {
    Fail(Fault::kInvalidFile, "it is damaged: its checksum does not match its contents");
  }
}

}  // namespace uat
