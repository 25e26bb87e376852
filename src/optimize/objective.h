// A problem's value and gradient. Sums run over the whole team, in an order that does not depend on
// the threads.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "optimize/tile.h"

namespace uat {

struct Cost {
  double loss = 0;
  double penalty = 0;

  double total() const { return loss + penalty; }
};

// For each term, the positions of some of this rank's rows.
using Batch = std::vector<std::vector<int64_t>>;

template <class T>
class Objective {
 public:
  // If only batches will be evaluated, `most_rows` bounds each term's part of one.
  explicit Objective(const Problem& problem, std::span<const int64_t> most_rows = {});
  Objective(const Objective&) = delete;
  Objective& operator=(const Objective&) = delete;

  // Fills `gradient` too, unless it is empty. A batch's mean divides by its rows, not by their
  // weights, so that it estimates the whole objective without bias at any size.
  Cost Evaluate(std::span<const double> parameters, std::span<double> gradient = {},
                const Batch* batch = nullptr);

  // The gradient of the loss's parabola, had each prediction moved by its second derivative along
  // `direction`: Jᵀ·C·r″, which geodesic acceleration needs.
  void Bend(std::span<const double> parameters, std::span<const double> direction,
            std::span<double> gradient);

  // Keeps every row's values and slopes in all the layers at these parameters, for PullBack.
  void Hold(std::span<const double> parameters);
  // Returns the loss at `trial`. `gradient` gets the gradient that the residuals there would have
  // under the Jacobian that is held: Jᵀ·r(trial).
  double PullBack(std::span<const double> trial, std::span<double> gradient);

 private:
  struct Worker {
    Worker(const Term& term, const Packed<T>& packed, int64_t rows)
        : tile(term, packed, rows), sum(packed) {}
    Tile<T> tile;
    GradientSum<T> sum;
    double loss = 0;
  };
  struct TermWorkers {
    const Term& term;
    int64_t tile_rows;
    std::vector<Worker> workers;
    std::vector<Tile<T>> held{};  // one for each tile of rows
  };

  // Calls visit(worker, first, count) for each tile of `rows`. Returns the mean of the losses that
  // the workers add up, and adds the mean of their gradients to `gradient`.
  double Pass(TermWorkers& term, int64_t rows, std::span<double> gradient,
              FunctionRef<void(int, int64_t, int64_t)> visit);

  const Problem& problem_;
  std::vector<double> totals_;  // the gradient, then the loss and the rows
  Packed<T> packed_;
  std::optional<Packed<T>> held_layers_;
  std::vector<TermWorkers> terms_;
};

}  // namespace uat
