#include "platform/cpu_limit.h"

#include <dirent.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <locale>
#include <memory>

#include "base/limits.h"
#include "base/matrix.h"

namespace uat {
namespace {

std::ifstream Open(const std::string& path) {
  std::ifstream file;
  file.imbue(std::locale::classic());
  file.open(path);
  return file;
}

// An unlimited group reads "max" in version 2, and -1 in version 1.
int64_t GroupQuota(const std::string& group) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(Open(group + "/cpu.max") >> quota >> period)) {
    Open(group + "/cpu.cfs_quota_us") >> quota;
    Open(group + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? CeilDivide(quota, period) : 0;
}

bool HasCpuController(std::string_view controllers) {
  return Join(",", controllers, ",").find(",cpu,") != std::string::npos;
}

// Version 1 mounts controllers in a folder named after them, but not always in the listing's order.
std::string CpuControllerFolder(const std::string& mount) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(mount.c_str()), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (HasCpuController(name)) return Join(mount, "/", name);
  }
  return mount;
}

}  // namespace

int QuotaCpus(const std::string& listing_path, const std::string& mount) {
  int64_t least = 0;
  std::ifstream listing = Open(listing_path);
  // Each line is "id:controllers:path", with no controllers in version 2.
  for (std::string line; std::getline(listing, line);) {
    const size_t first = line.find(':') + 1;
    const size_t last = line.find(':', first);
    const std::string controllers = line.substr(first, last - first);
    if (!controllers.empty() && !HasCpuController(controllers)) continue;
    const std::string top = controllers.empty() ? mount : CpuControllerFolder(mount);
    for (std::string path = line.substr(last + 1);; path.resize(path.rfind('/'))) {
      const int64_t quota = GroupQuota(top + path);
      if (quota > 0 && (least == 0 || quota < least)) least = quota;
      if (path.find('/') == std::string::npos) break;
    }
  }
  return static_cast<int>(std::min(least, kMaxThreads));
}

}  // namespace uat
