// The system's calls on files, in one form for POSIX and Windows. A failure leaves its cause in
// errno.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/error.h"

#if defined(_WIN32)
#include <io.h>
#include <process.h>
#else
#include <unistd.h>
#endif

namespace uat::os {

#if defined(_WIN32)

using Status = struct _stat64;
constexpr std::string_view kSeparators = "/\\:";

// Paths are UTF-8, whatever the program's code page.
inline std::filesystem::path NativePath(const std::string& path) {
  try {
    return std::u8string(path.begin(), path.end());
  } catch (const std::system_error&) {
    Fail(Fault::kInvalidArgument, "path is ", Quoted(path), "; it must be UTF-8");
  }
}

// One call moves less than 2 GiB.
inline unsigned AtOnce(size_t size) {
  return static_cast<unsigned>(std::min<size_t>(size, 1U << 30U));
}

inline int OpenToRead(const wchar_t* path) {
  return _wopen(path, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
}
inline int CreateNew(const wchar_t* path) {
  return _wopen(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                _S_IREAD | _S_IWRITE);
}
inline bool GetStatus(const wchar_t* path, Status& status) { return _wstat64(path, &status) == 0; }
inline bool GetStatus(int file, Status& status) { return _fstat64(file, &status) == 0; }
// A new file takes the permissions of its folder.
inline void SetPermissions(int /*file*/, unsigned /*mode*/) {}
inline int64_t Read(int file, char* bytes, size_t size) { return _read(file, bytes, AtOnce(size)); }
inline int64_t Write(int file, const char* bytes, size_t size) {
  return _write(file, bytes, AtOnce(size));
}
inline bool Flush(int file) { return _commit(file) == 0; }
inline void Close(int file) { _close(file); }
inline void Remove(const wchar_t* path) { _wunlink(path); }
inline int ProcessNumber() { return _getpid(); }

#else

using Status = struct stat;
constexpr std::string_view kSeparators = "/";

inline std::string NativePath(const std::string& path) { return path; }

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
inline int OpenToRead(const char* path) { return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); }
inline int CreateNew(const char* path) {
  return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
}
inline bool GetStatus(const char* path, Status& status) { return stat(path, &status) == 0; }
inline bool GetStatus(int file, Status& status) { return fstat(file, &status) == 0; }
inline void SetPermissions(int file, unsigned mode) { fchmod(file, mode & ACCESSPERMS); }
inline int64_t Read(int file, char* bytes, size_t size) { return read(file, bytes, size); }
inline int64_t Write(int file, const char* bytes, size_t size) { return write(file, bytes, size); }
inline bool Flush(int file) { return fsync(file) == 0; }
inline void Close(int file) { close(file); }
inline void Remove(const char* path) { unlink(path); }
inline int ProcessNumber() { return getpid(); }

#endif

}  // namespace uat::os
