#include "platform/file.h"

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <list>
#include <new>
#include <optional>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "platform/file_calls.h"

namespace uat {
namespace {

[[noreturn]] void FailWith(std::error_code error, std::string_view action, std::string_view path) {
  if (error == std::errc::not_enough_memory) throw std::bad_alloc();
  Fail(error == std::errc::no_such_file_or_directory ? Fault::kFileNotFound : Fault::kIo, "cannot ",
       action, " ", Quoted(path), ": ", error.message());
}

[[noreturn]] void FailWithErrno(std::string_view action, std::string_view path) {
  FailWith({errno, std::generic_category()}, action, path);
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) os::Close(number_);
  }
  int number() const { return number_; }

 private:
  int number_;
};

void RequireRegular(const os::Status& status, std::string_view action, std::string_view path) {
  const auto type = status.st_mode & S_IFMT;
  if (type == S_IFREG) return;
  Fail(Fault::kIo, "cannot ", action, " ", Quoted(path), ": it is ",
       type == S_IFDIR ? "a directory" : "not a regular file");
}

bool WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const int64_t count = os::Write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return os::Flush(descriptor);
}

// A path's last part, up to its last dot and from there on. A leading dot starts no extension.
std::pair<std::string_view, std::string_view> StemAndExtension(std::string_view path) {
  const std::string_view name = path.substr(path.find_last_of(os::kSeparators) + 1);
  const size_t dot = name.rfind('.');
  if (dot == 0 || dot == std::string_view::npos || name == "..") return {name, {}};
  return {name.substr(0, dot), name.substr(dot)};
}

// A file's new bytes under a temporary name, which is removed unless they take the file's place.
class Draft {
 public:
  explicit Draft(const std::string& path) : path_(path), target_(os::NativePath(path)) {
    os::Status old{};
    if (!os::GetStatus(target_.c_str(), old)) return;
    RequireRegular(old, "write", path);
    permissions_ = old.st_mode;
    std::error_code error;
    target_ = std::filesystem::canonical(target_, error);
    if (error) FailWith(error, "write", path);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (exists_) os::Remove(name_.c_str());
  }

  // The draft is beside its target, since a rename cannot cross file systems.
  void Write(std::string_view bytes) {
    static constinit std::atomic<uint64_t> drafts = 0;
    int number = -1;
    do {
      name_ = target_.parent_path() / Join(".uat-", os::ProcessNumber(), "-", drafts++, ".tmp");
      number = os::CreateNew(name_.c_str());
    } while (number < 0 && errno == EEXIST);
    const Descriptor file(number);
    if (number < 0) FailWithErrno("write", path_);
    exists_ = true;
    if (permissions_) os::SetPermissions(number, *permissions_);
    if (!WriteAll(number, bytes)) FailWithErrno("write", path_);
  }

  void Commit() {
    std::error_code error;
    std::filesystem::rename(name_, target_, error);
    if (error) FailWith(error, "write", path_);
    exists_ = false;
  }

 private:
  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path name_;
  std::optional<unsigned> permissions_;
  bool exists_ = false;
};

}  // namespace

std::string ReadFile(const std::string& path) {
  const auto native = os::NativePath(path);
  os::Status status{};
  // Windows cannot open a directory, and would only say that permission is denied.
  if (os::GetStatus(native.c_str(), status)) RequireRegular(status, "read", path);
  const Descriptor file(os::OpenToRead(native.c_str()));
  if (file.number() < 0 || !os::GetStatus(file.number(), status)) FailWithErrno("read", path);
  RequireRegular(status, "read", path);
  if (status.st_size > kMaxFileBytes) {
    Fail(Fault::kLimitExceeded, Quoted(path), " has ", status.st_size, " bytes; the limit is ",
         kMaxFileBytes);
  }
  std::string bytes(status.st_size, '\0');
  size_t filled = 0;
  while (filled < bytes.size()) {
    const int64_t count = os::Read(file.number(), &bytes[filled], bytes.size() - filled);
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
  const size_t old = StemAndExtension(path).second.size();
  return Join(path.substr(0, path.size() - old), extension);
}

std::string FileStem(std::string_view path) { return std::string(StemAndExtension(path).first); }

}  // namespace uat
