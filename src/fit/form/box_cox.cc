#include "fit/form/box_cox.h"

#include <numeric>

#include "base/vectors.h"
#include "fit/form/ridge.h"

namespace uat {
namespace {

constexpr int64_t kRowsOfEvidence = 400;
constexpr int64_t kRowsForTerm = 3;
constexpr int64_t kMostTerms = 70;
constexpr int64_t kHighestDegree = 8;
constexpr double kResolutionOfEvidence = 1e-3;
// Each further input would cost several solves, so beyond these it is all of them or none.
constexpr int64_t kMostInputsTriedAlone = 16;

// These are factors on the mean absolute error. Each logarithm must lower it by
// kGainOfOneLogarithm, and all together by kGainOfAllLogarithms. Lower factors spend a second fit
// on chance, and higher ones miss noisy power laws. An input's logarithm has no value at zero, so
// it must gain kGainToKeepInput by itself. An error below kExactShare of an output's range may be
// that of the sine units.
constexpr double kGainOfOneLogarithm = 1.05;
constexpr double kGainOfAllLogarithms = 1.4;
constexpr double kGainToKeepInput = 1.25;
constexpr double kExactShare = 1e-5;

// Maps each column onto [-1, 1].
void ToUnitRange(Matrix<double> values) {
  for (int64_t column = 0; column < values.columns; ++column) {
    double least = values[0][column];
    double most = least;
    for (int64_t row = 0; row < values.rows; ++row) {
      least = std::min(least, values[row][column]);
      most = std::max(most, values[row][column]);
    }
    const double half = most / 2 - least / 2;
    for (int64_t row = 0; row < values.rows; ++row) {
      values[row][column] = half > 0 ? (values[row][column] - (least + half)) / half : 0;
    }
  }
}

std::vector<int64_t> RowsWithoutGaps(const GatheredRows& rows, std::span<const int64_t> outputs) {
  std::vector<int64_t> found;
  for (int64_t row = 0; row < rows.size() && std::ssize(found) < kRowsOfEvidence; ++row) {
    const auto is_gap = [&](int64_t output) { return std::isnan(rows.y()[row][output]); };
    if (std::ranges::none_of(outputs, is_gap)) found.push_back(row);
  }
  return found;
}

class LogarithmEvidence {
 public:
  struct Score {
    LogarithmFlags flags;
    double cost;   // the mean logarithm of the errors, and a price for each added logarithm
    double error;  // that mean alone
  };

  LogarithmEvidence(const GatheredRows& rows, std::vector<int64_t> chosen,
                    const LogarithmChoices& choices, std::span<const int64_t> outputs,
                    int64_t degree)
      : rows_(rows),
        chosen_(std::move(chosen)),
        choices_(choices),
        outputs_(outputs),
        basis_(choices.smooth_inputs, rows.inputs, degree, kResolutionOfEvidence) {}

  // Scores these logarithms of the inputs. Each output takes its own logarithm if that is allowed
  // and lowers its error.
  Score Judge(const std::vector<int64_t>& inputs, const std::vector<int64_t>& allowed) const {
    const std::vector<double> features = Features(inputs);
    const std::vector<double> as_given = MeanErrors(features, choices_.given.outputs);
    std::vector<int64_t> all = choices_.given.outputs;
    for (const int64_t output : outputs_) all[output] |= allowed[output];
    const std::vector<double> with_all =
        all == choices_.given.outputs ? as_given : MeanErrors(features, all);

    Score score{{inputs, choices_.given.outputs}, 0, 0};
    for (size_t index = 0; index < outputs_.size(); ++index) {
      const bool pays = with_all[index] * kGainOfOneLogarithm < as_given[index];
      if (pays) score.flags.outputs[outputs_[index]] = 1;
      score.error +=
          std::log(pays ? with_all[index] : as_given[index]) / static_cast<double>(outputs_.size());
    }
    const auto taken = static_cast<double>(std::ranges::count(inputs, 1));
    score.cost = score.error + taken * std::log(kGainOfOneLogarithm);
    return score;
  }

 private:
  std::vector<double> Features(const std::vector<int64_t>& logarithms) const {
    std::vector<double> storage;
    for (const int64_t row : chosen_) {
      for (int64_t input = 0; const double x : rows_.x().Row(row)) {
        storage.push_back(logarithms[input++] != 0 ? std::log(x) : x);
      }
    }
    const Matrix<double> points(storage.data(), std::ssize(chosen_), rows_.inputs);
    ToUnitRange(points);
    const int64_t width = basis_.units() + std::ssize(choices_.other_inputs);
    std::vector<double> values(points.rows * width);
    const Matrix<double> features(values.data(), points.rows, width);
    SineFeatures(basis_, points, features);
    for (int64_t at = basis_.units(); const int64_t input : choices_.other_inputs) {
      Copy(points.Columns(input, 1), features.Columns(at++, 1));
    }
    return values;
  }

  // The mean absolute leave-one-out errors, as shares of each output's range.
  std::vector<double> MeanErrors(const std::vector<double>& features,
                                 const std::vector<int64_t>& logarithms) const {
    const int64_t count = std::ssize(chosen_);
    std::vector<double> targets;
    std::vector<double> weights;
    for (const int64_t row : chosen_) {
      weights.push_back(rows_.Weight(row));
      for (const int64_t output : outputs_) {
        const double y = rows_.y()[row][output];
        targets.push_back(logarithms[output] != 0 ? std::log(y) : y);
      }
    }
    const RidgeFit fit = FitRidge({features.data(), count, std::ssize(features) / count},
                                  {targets.data(), count, std::ssize(outputs_)}, weights, count);
    const Matrix<const double> residuals(fit.residuals.data(), count, std::ssize(outputs_));
    Multiply(weights, 1 / std::reduce(weights.begin(), weights.end()));
    std::vector<double> errors;
    for (const int64_t output : outputs_) {
      double error = 0;
      double range = 0;
      for (int64_t index = 0; index < count; ++index) {
        const double y = rows_.y()[chosen_[index]][output];
        const double miss = residuals[index][errors.size()];
        error += weights[index] * std::abs(logarithms[output] != 0 ? y * std::expm1(-miss) : miss);
        range = std::max(range, std::abs(y - rows_.y()[chosen_[0]][output]));
      }
      errors.push_back(range > 0 ? kExactShare + error / range : 1);
    }
    return errors;
  }

  const GatheredRows& rows_;
  std::vector<int64_t> chosen_;
  const LogarithmChoices& choices_;
  std::span<const int64_t> outputs_;
  SineBasis basis_;
};

}  // namespace

LogarithmFlags PromisingLogarithms(const GatheredRows& rows, const LogarithmChoices& choices,
                                   std::span<const int64_t> outputs) {
  std::vector<int64_t> chosen = RowsWithoutGaps(rows, outputs);
  const int64_t smooth = std::ssize(choices.smooth_inputs);
  const int64_t terms = std::min<int64_t>(
      kMostTerms, std::ssize(chosen) / kRowsForTerm - std::ssize(choices.other_inputs));
  if (smooth == 0 || Monomials(smooth, 1) > terms) return choices.given;
  int64_t degree = kHighestDegree;
  while (Monomials(smooth, degree) > terms) --degree;
  const LogarithmEvidence evidence(rows, std::move(chosen), choices, outputs, degree);
  const auto judge = [&](const std::vector<int64_t>& inputs) {
    return evidence.Judge(inputs, choices.allowed.outputs);
  };

  std::vector<int64_t> candidates;
  std::vector<int64_t> all = choices.given.inputs;
  for (const int64_t input : choices.smooth_inputs) {
    if (choices.allowed.inputs[input] == 0 || all[input] != 0) continue;
    candidates.push_back(input);
    all[input] = 1;
  }
  if (std::ssize(candidates) > kMostInputsTriedAlone) candidates.clear();
  const auto descend = [&](const std::vector<int64_t>& start) {
    LogarithmEvidence::Score best = judge(start);
    for (const int64_t input : candidates) {
      std::vector<int64_t> flipped = best.flags.inputs;
      flipped[input] = 1 - flipped[input];
      if (LogarithmEvidence::Score trial = judge(flipped); trial.cost < best.cost) {
        best = std::move(trial);
      }
    }
    return best;
  };
  // The logarithms of a product pay only together, so the descent starts from both ends.
  const LogarithmEvidence::Score from_none = descend(choices.given.inputs);
  const LogarithmEvidence::Score from_all = descend(all);
  LogarithmEvidence::Score best = from_all.cost < from_none.cost ? from_all : from_none;
  for (const int64_t input : candidates) {
    std::vector<int64_t> fewer = best.flags.inputs;
    if (fewer[input] == 0) continue;
    fewer[input] = 0;
    LogarithmEvidence::Score trial = judge(fewer);
    if (trial.error - best.error < std::log(kGainToKeepInput)) best = std::move(trial);
  }
  const double without = evidence.Judge(choices.given.inputs, choices.given.outputs).error;
  return without - best.error > std::log(kGainOfAllLogarithms) ? best.flags : choices.given;
}

}  // namespace uat
