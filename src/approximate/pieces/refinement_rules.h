// The decisions of refinement.h and borders/borders.h, as functions of plain numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace uat {

// A fit's worst ratio at some degree.
struct Attempt {
  int64_t degree;
  double ratio;
};

// The ratio to expect at `top_degree`, if the error goes on falling with the degree as it did from
// `lower` to `current`. A cell that misses its aim is raised by a degree if this would meet it, and
// is otherwise halved.
double PredictedRatio(Attempt lower, Attempt current, int64_t top_degree);

// Whether the error falls only as slowly with the degree as it does at a kink, or in noise.
bool Stagnates(Attempt lower, Attempt current);

// The share of the usual aim that a fit has to meet, at its samples and at fresh ones. It is less
// for one that converges as slowly as at a kink, since its error peaks sharply between them.
double ShareOfAim(Attempt lower, Attempt current);

// By Markov's inequality, the slope of a piece's error can be this many times that error, whose
// degree is one above the piece's.
inline double SlopeOverValue(int64_t degree) {
  return static_cast<double>((degree + 1) * (degree + 1));
}

// The index, among `degrees`, at which a new cell starts.
int64_t FirstLevel(std::span<const int64_t> degrees);
// The index of the degree with which that at `level` is compared, or -1 if there is none.
int64_t ComparisonLevel(std::span<const int64_t> degrees, int64_t level);

// How a refinement stood after one round.
struct RoundRecord {
  int64_t cells;
  double median_ratio;  // predicted at the top degree, for the cells that it halved
};

// The cells that it will take to bring that ratio down to `aim`, going by the last rounds, or
// nothing if those are too few to tell.
std::optional<double> ProjectedCells(std::span<const RoundRecord> rounds, double aim);

// Whether to give up, having spent this share of the budget on this many cells.
bool ShouldGiveUp(double projected_cells, int64_t cells, double share_spent);

}  // namespace uat
