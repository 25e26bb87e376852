// The functions of groups of outputs, in C. They call those of each group's network or pieces,
// which are written first, as private functions.
#pragma once

#include "io/c_text.h"
#include "model/output_groups.h"

namespace uat {

// The name under which a group's private functions are written.
std::string NameOfGroup(const CText& text, int64_t group);

// The value, the Jacobian if asked, and the region if a group has pieces.
void AddGroupCalls(CText& text, const OutputGroups& groups, bool with_jacobian);

}  // namespace uat
