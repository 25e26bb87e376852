#include "analysis/roots/system.h"

namespace uat {
namespace {

void RequireDistinctColumns(std::string_view name, std::span<const int64_t> columns,
                            int64_t limit) {
  for (size_t index = 0; index < columns.size(); ++index) {
    const int64_t column = columns[index];
    if (column < 0 || column >= limit) {
      Fail(Fault::kInvalidArgument, name, "[", index, "] is ", column, "; it must be from 0 to ",
           limit - 1);
    }
    if (std::ranges::count(columns.first(index), column) > 0) {
      Fail(Fault::kInvalidArgument, name, " has ", column, " twice; its columns must differ");
    }
  }
}

}  // namespace

void RequireSolvable(const Model& model, const System& system) {
  if (system.unknowns.empty()) Fail(Fault::kInvalidArgument, "there must be at least one unknown");
  if (system.outputs.empty() && std::ssize(system.unknowns) != model.outputs()) {
    Fail(Fault::kInvalidArgument, "the number of unknowns is ", system.unknowns.size(),
         ", but that of the model's outputs is ", model.outputs(),
         "; choose as many outputs as unknowns");
  }
  RequireDistinctColumns("unknowns", system.unknowns, model.inputs());
  RequireDistinctColumns("outputs", system.outputs, model.outputs());
  for (const int64_t input : system.unknowns) {
    if (model.encoding() == nullptr) break;
    if ((*model.encoding())[input].kind != InputEncoding::kCategory) continue;
    Fail(Fault::kInvalidArgument, "input ", input,
         " is a category; an unknown must be a number or an angle");
  }
  for (size_t index = 0; index < system.tolerance.size(); ++index) {
    const double tolerance = system.tolerance[index];
    if (tolerance >= 0 && std::isfinite(tolerance)) continue;
    Fail(Fault::kInvalidArgument, "tolerance[", index, "] is ", tolerance,
         "; it must be finite and at least 0");
  }
}

}  // namespace uat
