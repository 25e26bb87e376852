#include "io/c_groups.h"

#include "io/c_interface.h"

namespace uat {
namespace {

void AddCallsOfGroups(CText& text, const OutputGroups& groups, bool jacobian) {
  const int64_t inputs = groups.inputs();
  int64_t most = 0;
  for (const OutputGroups::Group& group : groups.all()) {
    most = std::max<int64_t>(most, std::ssize(group.outputs));
  }
  text.Add(text.Linkage(), jacobian ? kJacobianSignature : kValueSignature, " {\n");
  text.Add("  $T values[", most, "]", jacobian ? Join(", slopes[", most * inputs, "]") : "", ";\n");
  for (int64_t index = 0; const OutputGroups::Group& group : groups.all()) {
    text.Add("  ", NameOfGroup(text, index++),
             jacobian ? "_jacobian(x, values, slopes);\n" : "(x, values);\n");
    for (int64_t own = 0; own < std::ssize(group.outputs); ++own) {
      text.Add("  y[", group.outputs[own], "] = values[", own, "];\n");
      if (!jacobian) continue;
      text.Add("  for (int j = 0; j < ", inputs, "; ++j) jacobian[", group.outputs[own] * inputs,
               " + j] = slopes[", own * inputs, " + j];\n");
    }
  }
  text.Add("}\n");
}

}  // namespace

std::string NameOfGroup(const CText& text, int64_t group) {
  return Join("uat_", text.name(), "_group", group);
}

void AddGroupCalls(CText& text, const OutputGroups& groups, bool with_jacobian) {
  text.Add("\n/* ---- All the groups ---- */\n");
  AddCallsOfGroups(text, groups, false);
  if (with_jacobian) AddCallsOfGroups(text, groups, true);
  for (int64_t index = 0; index < std::ssize(groups.all()); ++index) {
    if (!std::holds_alternative<Pieces>(groups.all()[index].function)) continue;
    text.Add(text.Linkage(), kRegionSignature, " {\n  return ", NameOfGroup(text, index),
             "_region(x);\n}\n");
  }
}

}  // namespace uat
