#include "fit/waves/periodogram.h"

#include <complex>
#include <limits>
#include <numbers>
#include <numeric>

#include "kernels/blas.h"
#include "optimize/problem.h"

namespace uat {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

// Distinct values are counted in this many bins. An axis resolves a little less than half a cycle
// for each of them; faster waves cannot be told from their aliases.
constexpr int64_t kAxisBins = 8192;
constexpr double kCyclesForEachValue = 0.45;
constexpr double kLeastValuesOnAxis = 16;

// Frequencies are tried this many times more finely than the range resolves, so that no peak loses
// more than a tenth of its power.
constexpr double kOversampling = 3;
// A search across two axes goes up to this many cycles along each. Its work grows with the square.
constexpr double kMostCyclesAcross = 32;

// The frequencies 0, step, 2·step, ... along an axis.
struct Frequencies {
  const WaveAxis& axis;
  double step;
  int64_t count;
};

double FinestStep(const WaveAxis& axis) { return kTurn / (kOversampling * axis.range); }

// For each row, its factor times the cosine and the sine at each frequency.
std::vector<double> Harmonics(const Frequencies& list, Matrix<const double> x,
                              std::span<const double> factors) {
  std::vector<double> storage(x.rows * 2 * list.count);
  const Matrix table(storage.data(), x.rows, 2 * list.count);
  for (int64_t row = 0; row < x.rows; ++row) {
    const double angle = list.step * x[row][list.axis.column];
    const double step_cosine = std::cos(angle);
    const double step_sine = std::sin(angle);
    double cosine = factors.empty() ? 1 : factors[row];
    double sine = 0;
    for (int64_t index = 0; index < list.count; ++index) {
      table[row][2 * index] = cosine;
      table[row][2 * index + 1] = sine;
      const double next_cosine = cosine * step_cosine - sine * step_sine;
      sine = cosine * step_sine + sine * step_cosine;
      cosine = next_cosine;
    }
  }
  return storage;
}

// Calls visit(a, b, power) for each pair of frequencies, and for each with b negated.
void ForEachPower(const Frequencies& first, const Frequencies& second, Matrix<const double> x,
                  std::span<const double> values, const Team& team, const auto& visit) {
  std::vector<double> storage(4 * first.count * second.count);
  const Matrix sums(storage.data(), 2 * first.count, 2 * second.count);
  if (x.rows > 0) {
    const std::vector<double> left = Harmonics(first, x, values);
    const std::vector<double> right = Harmonics(second, x, {});
    Gemm<double>({Matrix(left.data(), x.rows, sums.rows), true},
                 Matrix(right.data(), x.rows, sums.columns), sums, Update::kOverwrite);
  }
  team.Sum(storage);
  for (int64_t a = 0; a < first.count; ++a) {
    for (int64_t b = 0; b < second.count; ++b) {
      for (const double sign : {1.0, -1.0}) {
        const std::complex sum(sums[2 * a][2 * b] - sign * sums[2 * a + 1][2 * b + 1],
                               sums[2 * a + 1][2 * b] + sign * sums[2 * a][2 * b + 1]);
        visit(first.step * static_cast<double>(a), sign * second.step * static_cast<double>(b),
              std::norm(sum));
      }
    }
  }
}

// The share of the range below which this share of the rows lies.
double QuantileOfBins(std::span<const double> counts, double share) {
  double wanted = share * std::reduce(counts.begin(), counts.end());
  size_t bin = 0;
  while ((wanted -= counts[bin]) > 0) ++bin;
  return static_cast<double>(bin) / static_cast<double>(counts.size());
}

}  // namespace

double Wave::PhaseAt(std::span<const double> inputs) const {
  double phase = 0;
  for (const Term& term : terms) phase += term.frequency * inputs[term.axis.column];
  return phase;
}

double Wave::Cycles() const {
  double radians = 0;
  for (const Term& term : terms) radians += std::abs(term.frequency) * term.axis.usual_range;
  return radians / kTurn;
}

bool Wave::IsHarmonicOf(const Wave& other) const {
  constexpr double kMostCyclesApart = 0.25;
  const double multiple = std::round(Cycles() / other.Cycles());
  const auto column = [](const Term& term) { return term.axis.column; };
  return std::ranges::equal(terms, other.terms, {}, column, column) && multiple >= 2 &&
         std::abs(Cycles() - multiple * other.Cycles()) < kMostCyclesApart;
}

bool Wave::IsBarelyResolved() const {
  return std::ranges::any_of(terms, [](const Term& term) {
    const double values = term.axis.most_cycles / kCyclesForEachValue;
    return 4 * std::abs(term.frequency) * term.axis.range / kTurn > values;
  });
}

std::vector<WaveAxis> WaveAxes(Matrix<const double> x, std::span<const int64_t> columns,
                               const Team& team) {
  std::vector<WaveAxis> axes;
  for (const int64_t column : columns) {
    std::vector ends(2, -std::numeric_limits<double>::infinity());
    for (int64_t row = 0; row < x.rows; ++row) {
      ends[0] = std::max(ends[0], -x[row][column]);
      ends[1] = std::max(ends[1], x[row][column]);
    }
    team.Max(ends);
    const double range = ends[0] + ends[1];
    if (!std::isnormal(range)) continue;
    std::vector<double> counts(kAxisBins);
    for (int64_t row = 0; row < x.rows; ++row) {
      ++counts[static_cast<int64_t>((x[row][column] + ends[0]) / range * (kAxisBins - 1))];
    }
    team.Sum(counts);
    const auto values = static_cast<double>(kAxisBins - std::ranges::count(counts, 0.0));
    if (values < kLeastValuesOnAxis) continue;
    const double middle = QuantileOfBins(counts, 0.75) - QuantileOfBins(counts, 0.25);
    axes.push_back({column, range, 2 * middle * range, kCyclesForEachValue * values});
  }
  return axes;
}

Peak PeakAlong(const WaveAxis& axis, Matrix<const double> x, std::span<const double> values,
               const Team& team) {
  const double step = FinestStep(axis);
  const double steps = kOversampling * axis.most_cycles;
  const double fine = std::ceil(std::sqrt(steps / 2));
  const Frequencies coarse{axis, 2 * fine * step, static_cast<int64_t>(steps / (2 * fine)) + 2};
  Peak peak{{{{axis, 0}}}, 0, axis.most_cycles};
  ForEachPower(coarse, {axis, step, static_cast<int64_t>(fine) + 1}, x, values, team,
               [&](double a, double b, double power) {
                 if (power <= peak.power || a + b <= 0 || a + b > steps * step) return;
                 peak.power = power;
                 peak.wave.terms[0].frequency = a + b;
               });
  return peak;
}

Peak PeakAcross(const WaveAxis& first, const WaveAxis& second, Matrix<const double> x,
                std::span<const double> values, const Team& team) {
  const auto cycles = [](const WaveAxis& axis) {
    return std::min(axis.most_cycles, kMostCyclesAcross);
  };
  const auto list = [&](const WaveAxis& axis) {
    return Frequencies{axis, FinestStep(axis), static_cast<int64_t>(kOversampling * cycles(axis))};
  };
  Peak peak{{{{first, 0}, {second, 0}}}, 0, 2 * cycles(first) * cycles(second)};
  ForEachPower(list(first), list(second), x, values, team, [&](double a, double b, double power) {
    if (power <= peak.power) return;
    peak.power = power;
    peak.wave.terms[0].frequency = a;
    peak.wave.terms[1].frequency = b;
  });
  return peak;
}

}  // namespace uat
