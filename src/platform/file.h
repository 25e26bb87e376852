// Whole files.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace uat {

// Refuses a file past kMaxFileBytes before reading it.
std::string ReadFile(const std::string& path);

// The file is replaced whole or not at all. Except on Windows, it keeps its permissions, and a link
// to it stays a link.
void ReplaceFile(const std::string& path, std::string_view bytes);

struct NewFile {
  std::string path;
  std::string_view bytes;
};

// As ReplaceFile. No file is replaced until all the new ones have been written out beside them.
void ReplaceFiles(std::span<const NewFile> files);

// "out/table.h" for "out/table.c" and ".h".
std::string WithExtension(std::string_view path, std::string_view extension);

// "table" for "out/table.c".
std::string FileStem(std::string_view path);

}  // namespace uat
