// Finds the logarithms that are worth a fit of their own.
//
// As by Box and Cox (1964) for outputs, and Box and Tidwell (1962) for inputs: a smooth linear
// model is fitted to a few hundred rows with and without each logarithm, and its leave-one-out
// errors are compared in the user's units. That takes milliseconds. It can miss a logarithm that
// would help only a network, or only several digits further on.
#pragma once

#include <optional>
#include <vector>

#include "fit/form/gathered_rows.h"

namespace uat {

// A flag for each column.
struct LogarithmFlags {
  std::vector<int64_t> inputs;
  std::vector<int64_t> outputs;

  bool operator==(const LogarithmFlags&) const = default;
};

struct LogarithmChoices {
  LogarithmFlags given;    // by the caller; these stay
  LogarithmFlags allowed;  // those that may be added
  std::vector<int64_t> smooth_inputs;
  std::vector<int64_t> other_inputs;  // codes and flags, which the model takes as linear
};

// The given logarithms, and any others that clearly help these outputs.
LogarithmFlags PromisingLogarithms(const GatheredRows& rows, const LogarithmChoices& choices,
                                   std::span<const int64_t> outputs);

}  // namespace uat
