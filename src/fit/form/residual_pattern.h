// What a fitted network leaves to be gained, and which of its outputs belong together.
#pragma once

#include <vector>

#include "fit/form/gathered_rows.h"
#include "network/network.h"

namespace uat {

// One output of a network. Errors are shares of the targets' spread.
struct OutputStanding {
  double held_out_error;
  double training_error;
  // From -1 to 1: how often a row's residual has the sign of its nearest neighbour's, less how
  // often it has not. Noise gives 0, and a smooth function that was missed gives nearly 1.
  double agreement;
};

// The agreement for each output. Distances are along `columns`, as the network scales them.
std::vector<double> NeighbourAgreement(const Network& network, const GatheredRows& rows,
                                       std::span<const int64_t> columns);

// The outputs whose error may be more than noise, with the most likely first.
std::vector<int64_t> ImprovableOutputs(std::span<const OutputStanding> outputs);

// Shares out `outputs` among at most `most` groups, of which the first has the first output. Two
// belong together if they are strongly correlated once a linear trend is taken out, for then the
// same hidden units serve both. Each new group starts from the output that is least like the
// earlier starts (Gonzalez, 1985).
std::vector<std::vector<int64_t>> AlikeOutputs(const Network& network, const GatheredRows& rows,
                                               std::span<const int64_t> columns,
                                               std::span<const int64_t> outputs, int64_t most);

}  // namespace uat
