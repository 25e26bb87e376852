#include "fit/waves/harmonic_fit.h"

#include <numeric>

#include "base/vectors.h"
#include "kernels/lapack.h"

namespace uat {
namespace {

constexpr size_t kMostWaves = 8;
// The first wave must have kLeastFirstCycles, since smooth networks follow fewer by themselves.
// Once there is a wave, slower ones cost little.
constexpr double kLeastFirstCycles = 3.5;
constexpr double kLeastLaterCycles = 1;
constexpr double kFalseAlarmRate = 0.005;
// Every pair of axes is searched, so only up to this many.
constexpr size_t kMostAxesAcross = 4;

constexpr int64_t kMostLinearTrends = 32;
constexpr int kFrequencySteps = 6;
constexpr double kMostPhaseStep = 1.5;  // radians over the range, to stay on one peak
constexpr double kHarmonicRidge = 1e-12;

class HarmonicModel {
 public:
  HarmonicModel(const Series& series, std::span<const WaveAxis> axes, const Team& team)
      : series_(series),
        axes_(axes),
        team_(team),
        total_weight_(team.Total(std::reduce(series.weights.begin(), series.weights.end()))) {
    Solve(false);
  }

  const std::vector<Wave>& waves() const { return waves_; }
  double mean_square() const { return mean_square_; }

  // The peak that passes its own threshold by most.
  Peak StrongestPeak() const {
    std::vector<Peak> peaks;
    for (size_t first = 0; first < axes_.size(); ++first) {
      peaks.push_back(PeakAlong(axes_[first], series_.x, weighted_residuals_, team_));
      for (size_t second = 0; axes_.size() <= kMostAxesAcross && second < first; ++second) {
        peaks.push_back(
            PeakAcross(axes_[first], axes_[second], series_.x, weighted_residuals_, team_));
      }
    }
    std::vector<double> margins;
    for (const Peak& peak : peaks) {
      const double explained = 2 * peak.power / (total_weight_ * total_weight_);
      margins.push_back(Significance(peak, explained, mean_square_));
    }
    return peaks[std::ranges::max_element(margins) - margins.begin()];
  }

  // Under noise, rows·explained/left has the chi-squared distribution of two degrees. This is how
  // far it passes the threshold.
  double Significance(const Peak& peak, double explained, double left) const {
    const double tried = peak.searched * static_cast<double>(axes_.size());
    const double spare = IndependentRows(peak.wave) - static_cast<double>(coefficients_.size());
    return spare * std::log1p(explained / left) - 2 * std::log(tried / kFalseAlarmRate);
  }

  void Add(const Wave& wave) {
    waves_.push_back(wave);
    Solve(false);
    for (int step = 0; step < kFrequencySteps; ++step) {
      Solve(true);
      Solve(false);
    }
  }

 private:
  // Rows that share both an error and a phase count as one. This is the design effect of cluster
  // sampling (Kish, 1965), for errors that are wholly shared.
  double IndependentRows(const Wave& wave) const {
    std::vector<double> sums(2 * kSeriesParts);
    for (int64_t row = 0; row < series_.x.rows; ++row) {
      const double phase = wave.PhaseAt(series_.x.Row(row));
      sums[2 * series_.parts[row]] += series_.weights[row] * std::cos(phase);
      sums[2 * series_.parts[row] + 1] += series_.weights[row] * std::sin(phase);
    }
    team_.Sum(sums);
    const double unshared = team_.Total(Dot(series_.weights, series_.weights));
    return total_weight_ * total_weight_ / std::max(unshared, Dot(sums, sums));
  }

  // The waves' cosines and sines, the trend, and if asked the slopes along each frequency.
  void WriteBasis(std::span<const double> x, bool with_frequencies,
                  std::vector<double>& basis) const {
    basis.clear();
    for (const Wave& wave : waves_) {
      basis.push_back(std::cos(wave.PhaseAt(x)));
      basis.push_back(std::sin(wave.PhaseAt(x)));
    }
    basis.push_back(1);
    std::copy_n(x.begin(), std::min<int64_t>(std::ssize(x), kMostLinearTrends),
                std::back_inserter(basis));
    for (const WaveAxis& axis : axes_) basis.push_back(x[axis.column] * x[axis.column]);
    for (size_t index = 0; with_frequencies && index < waves_.size(); ++index) {
      const double slope = coefficients_[2 * index + 1] * basis[2 * index] -
                           coefficients_[2 * index] * basis[2 * index + 1];
      for (const Wave::Term& term : waves_[index].terms) {
        basis.push_back(slope * x[term.axis.column]);
      }
    }
  }

  std::vector<double> LeastSquaresSolution(bool with_frequencies) const {
    std::vector<double> basis;
    WriteBasis(std::vector<double>(series_.x.columns), with_frequencies, basis);
    const int64_t size = std::ssize(basis);
    std::vector<double> design(series_.x.rows * (size + 1));  // the values are its last column
    const Matrix rows(design.data(), series_.x.rows, size + 1);
    for (int64_t row = 0; row < rows.rows; ++row) {
      WriteBasis(series_.x.Row(row), with_frequencies, basis);
      basis.push_back(series_.values[row]);
      AddScaled(rows.Row(row), std::sqrt(series_.weights[row] / total_weight_), basis);
    }
    std::vector<double> sums((size + 1) * (size + 1));
    const Matrix gram(sums.data(), size + 1, size + 1);
    if (rows.rows > 0) Syrk(rows, gram, false);
    team_.Sum(sums);
    std::vector<double> solution(size);
    for (int64_t index = 0; index < size; ++index) {
      solution[index] = gram[index][size];
      gram[index][index] += kHarmonicRidge * (gram[index][index] + kHarmonicRidge);
    }
    const Matrix matrix = gram.Rows(0, size).Columns(0, size);
    if (!Factorize(matrix)) return std::vector<double>(size);
    uat::Solve(matrix, solution);
    return solution;
  }

  // Moves either the frequencies, or the coefficients and with them the residuals.
  void Solve(bool with_frequencies) {
    const std::vector<double> solution = LeastSquaresSolution(with_frequencies);
    if (with_frequencies) {
      auto step = solution.begin() + std::ssize(coefficients_);
      for (Wave& wave : waves_) {
        for (Wave::Term& term : wave.terms) {
          const double most = kMostPhaseStep / term.axis.range;
          term.frequency += std::clamp(*step++, -most, most);
        }
      }
      return;
    }
    coefficients_ = solution;
    weighted_residuals_.clear();
    double squares = 0;
    std::vector<double> basis;
    for (int64_t row = 0; row < series_.x.rows; ++row) {
      WriteBasis(series_.x.Row(row), false, basis);
      const double residual = series_.values[row] - Dot(basis, coefficients_);
      weighted_residuals_.push_back(series_.weights[row] * residual);
      squares += series_.weights[row] * residual * residual;
    }
    mean_square_ = team_.Total(squares) / total_weight_;
  }

  const Series& series_;
  std::span<const WaveAxis> axes_;
  const Team& team_;
  double total_weight_;
  std::vector<Wave> waves_;
  std::vector<double> coefficients_;
  std::vector<double> weighted_residuals_;
  double mean_square_ = 0;
};

}  // namespace

HarmonicFit FitHarmonics(const Series& series, std::span<const WaveAxis> axes, const Team& team) {
  HarmonicModel model(series, axes, team);
  HarmonicFit fit{{}, model.mean_square(), model.mean_square()};
  while (fit.waves.size() < kMostWaves && !fit.exact()) {
    const Peak peak = model.StrongestPeak();
    if (peak.wave.Cycles() < (fit.waves.empty() ? kLeastFirstCycles : kLeastLaterCycles)) break;
    model.Add(peak.wave);
    const bool clear =
        model.Significance(peak, fit.after - model.mean_square(), model.mean_square()) > 0;
    if (!clear) break;
    fit.waves = model.waves();
    fit.after = model.mean_square();
  }
  return fit;
}

}  // namespace uat
