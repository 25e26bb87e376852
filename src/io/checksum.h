// A model file's checksum: the CRC-32 of the whole file, with the checksum's own digits taken as
// zeros.
#pragma once

#include <string>
#include <string_view>

namespace uat {

// The text that stands in the header until FillChecksum replaces it.
std::string BlankChecksum();
void FillChecksum(std::string& bytes);

// `checksum` is the text in the file's header. Fails with kInvalidFile unless it is right.
void RequireChecksum(std::string_view bytes, std::string_view checksum);

}  // namespace uat
