// How many CPUs a Linux container may use.
#pragma once

#include <string>

namespace uat {

// The least quota, in whole CPUs, of the control groups in a /proc/self/cgroup listing and their
// ancestors under `mount`; 0 if there is none.
int QuotaCpus(const std::string& listing_path, const std::string& mount);

}  // namespace uat
