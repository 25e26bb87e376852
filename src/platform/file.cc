#include "platform/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <list>
#include <new>
#include <optional>
#include <system_error>

#include "base/error.h"
#include "base/limits.h"

namespace uat {
namespace {

[[noreturn]] void FailWithErrno(std::string_view action, std::string_view path) {
  const int code = errno;
  if (code == ENOMEM) throw std::bad_alloc();
  Fail(code == ENOENT ? Fault::kFileNotFound : Fault::kIo, "cannot ", action, " ", Quoted(path),
       ": ", std::generic_category().message(code));
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  int number() const { return number_; }

 private:
  int number_;
};

void RequireRegular(const struct stat& status, std::string_view action, std::string_view path) {
  if (S_ISREG(status.st_mode)) return;
  Fail(Fault::kIo, "cannot ", action, " ", Quoted(path), ": it is ",
       S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
}

bool WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return fsync(descriptor) == 0;
}

// A file's new bytes under a temporary name, which is removed unless they take the file's place.
class Draft {
 public:
  explicit Draft(const std::string& path) : path_(path), target_(path) {
    struct stat old {};
    if (stat(path.c_str(), &old) != 0) return;
    RequireRegular(old, "write", path);
    permissions_ = old.st_mode & ACCESSPERMS;
    std::error_code error;
    target_ = std::filesystem::canonical(path, error);
    errno = error.value();
    if (error) FailWithErrno("write", path);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (exists_) unlink(name_.c_str());
  }

  // The draft is beside its target, since a rename cannot cross file systems.
  void Write(std::string_view bytes) {
    static constinit std::atomic<uint64_t> drafts = 0;
    int number = -1;
    do {
      name_ = target_.parent_path() / Join(".uat-", getpid(), "-", drafts++, ".tmp");
      number = open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    } while (number < 0 && errno == EEXIST);
    const Descriptor file(number);
    if (number < 0) FailWithErrno("write", path_);
    exists_ = true;
    if (permissions_) fchmod(number, *permissions_);
    if (!WriteAll(number, bytes)) FailWithErrno("write", path_);
  }

  void Commit() {
    if (std::rename(name_.c_str(), target_.c_str()) != 0) FailWithErrno("write", path_);
    exists_ = false;
  }

 private:
  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path name_;
  std::optional<mode_t> permissions_;
  bool exists_ = false;
};

}  // namespace

std::string ReadFile(const std::string& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (file.number() < 0 || fstat(file.number(), &status) != 0) FailWithErrno("read", path);
  RequireRegular(status, "read", path);
  if (status.st_size > kMaxFileBytes) {
    Fail(Fault::kLimitExceeded, Quoted(path), " has ", status.st_size, " bytes; the limit is ",
         kMaxFileBytes);
  }
  std::string bytes(status.st_size, '\0');
  size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = read(file.number(), &bytes[filled], bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) FailWithErrno("read", path);
    if (count > 0) filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

void ReplaceFile(const std::string& path, std::string_view bytes) {
  Draft draft(path);
  draft.Write(bytes);
  draft.Commit();
}

void ReplaceFiles(std::span<const NewFile> files) {
  std::list<Draft> drafts;
  for (const NewFile& file : files) drafts.emplace_back(file.path).Write(file.bytes);
  for (Draft& draft : drafts) draft.Commit();
}

std::string WithExtension(std::string_view path, std::string_view extension) {
  const size_t old = std::filesystem::path(path).extension().string().size();
  return Join(path.substr(0, path.size() - old), extension);
}

std::string FileStem(std::string_view path) { return std::filesystem::path(path).stem().string(); }

}  // namespace uat
