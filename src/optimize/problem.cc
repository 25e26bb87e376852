#include "optimize/problem.h"

#include <algorithm>

#include "base/vectors.h"

namespace uat {

int64_t Term::slope_blocks() const {
  return std::ssize(blocks) - std::ranges::count(blocks, kValues, &ResidualBlock::channel);
}

void Penalty::ForEachRun(const Architecture& architecture,
                         FunctionRef<void(int64_t, int64_t)> visit) const {
  if (biases) return visit(0, architecture.parameter_count());
  for (int64_t layer = 0; layer < architecture.depth(); ++layer) {
    const int64_t first = architecture.offset(layer);
    visit(first, first + architecture[layer].inputs * architecture[layer].outputs);
  }
}

double Penalty::Apply(const Architecture& architecture, std::span<const double> parameters,
                      std::span<double> gradient) const {
  if (strength == 0) return 0;
  double sum = 0;
  ForEachRun(architecture, [&](int64_t first, int64_t end) {
    const std::span<const double> run = parameters.subspan(first, end - first);
    sum += Dot(run, run);
    if (!gradient.empty()) AddScaled(gradient.subspan(first, run.size()), 2 * strength, run);
  });
  return strength * sum;
}

int64_t Problem::total_residuals() const {
  int64_t count = 0;
  for (const Term& term : terms) {
    const int64_t all = term.examples.total_rows() * term.residuals_in_row();
    count += std::llround(std::ceil(term.examples.known_share() * static_cast<double>(all)));
  }
  return count;
}

}  // namespace uat
