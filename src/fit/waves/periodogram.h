// The strongest plane wave in values at scattered points (Schuster's periodogram).
//
// The sums of value·exp(i·(a + b)) over all points, for every pair of phases a and b from two
// lists, are one matrix product. The lists are multiples of two inputs, or coarse and fine
// multiples of one.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "optimize/team.h"

namespace uat {

// An input along which waves are looked for.
struct WaveAxis {
  int64_t column;
  double range;
  double usual_range;  // twice that of the middle half of the rows, which outliers leave alone
  double most_cycles;  // over the range, that the distinct values can resolve
};

// The phase is the sum of frequency·input over one or two axes.
struct Wave {
  struct Term {
    WaveAxis axis;
    double frequency;  // radians
  };
  std::vector<Term> terms;

  double PhaseAt(std::span<const double> inputs) const;
  // How many cycles it makes across the bulk of the rows.
  double Cycles() const;
  // Whether it is nearly a whole multiple of the other, of two or more.
  bool IsHarmonicOf(const Wave& other) const;
  // Whether an axis has fewer than four distinct values in each cycle.
  bool IsBarelyResolved() const;
};

struct Peak {
  Wave wave;
  double power;     // the squared size of the sum of value·exp(i·phase)
  double searched;  // about how many independent waves were tried
};

// The columns of x that have enough distinct values. Each rank gives its own rows.
std::vector<WaveAxis> WaveAxes(Matrix<const double> x, std::span<const int64_t> columns,
                               const Team& team);

Peak PeakAlong(const WaveAxis& axis, Matrix<const double> x, std::span<const double> values,
               const Team& team);
Peak PeakAcross(const WaveAxis& first, const WaveAxis& second, Matrix<const double> x,
                std::span<const double> values, const Team& team);

}  // namespace uat
