// Harmonic regression: a quadratic trend in each input, and as many plane waves as stand out from
// the noise.
//
// Waves are added one at a time, each at the highest peak of the residuals' periodogram, and all
// frequencies are then refined together by Gauss-Newton. A wave is kept if noise alone would seldom
// give so high a peak among all that were tried (Fisher, 1929).
#pragma once

#include <vector>

#include "fit/waves/periodogram.h"

namespace uat {

constexpr int64_t kSeriesParts = 2048;

// This rank's rows.
struct Series {
  Matrix<const double> x;
  std::vector<double> values;
  std::vector<double> weights;
  // Which of kSeriesParts parts each row is in. Rows that may share an error are in the same one.
  std::vector<int64_t> parts;
};

struct HarmonicFit {
  std::vector<Wave> waves;  // none unless the first has several cycles
  // Weighted mean squared residuals.
  double before = 0;  // of the trend alone
  double after = 0;

  // Whether what is left is rounding, in which any wave can be found.
  bool exact() const { return after <= 1e-12 * before; }
};

HarmonicFit FitHarmonics(const Series& series, std::span<const WaveAxis> axes, const Team& team);

}  // namespace uat
