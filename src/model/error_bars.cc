#include "model/error_bars.h"

#include <array>
#include <limits>
#include <numbers>

#include "base/limits.h"
#include "model/evaluate.h"
#include "model/spread.h"

namespace uat {
namespace {

constexpr int64_t kValuesBesideDeviations = 1 << 18;

template <class T>
void ForwardOneRow(const Model& model, const T* x, T* y) noexcept {
  if (const Network* network = model.stack_network()) return ForwardRow(*network, x, y);
  model.Visit([&](const auto& function) { ForwardRow(function, x, y); });
}

bool HasRowOnStack(const Model& model) noexcept {
  if (!model.fits_stack() || model.outputs() > kMaxStackWidth) return false;
  return model.spread() != nullptr ? model.spread()->sizes().fits_stack()
                                   : model.measured_error() != nullptr;
}

bool NeedsValues(const Model& model) noexcept {
  return model.spread() == nullptr || model.spread()->any_relative();
}

// The root mean square of exp(s·Z) - 1 for a standard normal Z. Its square is
// exp(2s²) - 2·exp(s²/2) + 1, which in powers of u has no cancellation.
double LogNormalDeviation(double s) noexcept {
  const double u = std::expm1(s * s / 2);
  return std::sqrt(u * (2 + u * (6 + u * (4 + u))));
}

// `deviations` holds the spread's sizes, if there is one. A measured error is taken to be uniform.
template <class T>
void FinishDeviations(const Model& model, const T* values, T* deviations) noexcept {
  for (int64_t output = 0; output < model.outputs(); ++output) {
    if (model.spread() == nullptr) {
      const double largest = model.measured_error()->At(output, values[output]);
      deviations[output] = static_cast<T>(largest * std::numbers::inv_sqrt3);
    } else if (model.spread()->relative()[output]) {
      deviations[output] = static_cast<T>(values[output] * LogNormalDeviation(deviations[output]));
    }
  }
}

bool IsBacked(const Model& model, double level) noexcept {
  return level > 0 && level < 1 &&
         (model.spread() == nullptr || level <= model.spread()->most_level());
}

// `low` holds the values, and `high` the spread's sizes if there is one.
template <class T>
void FinishIntervals(const Model& model, double level, Matrix<T> low, Matrix<T> high) noexcept {
  const Spread* spread = model.spread();
  const Spread::Place place = spread != nullptr ? spread->PlaceOf(level) : Spread::Place{};
  for (int64_t output = 0; output < low.columns; ++output) {
    const double factor = spread != nullptr ? spread->Factor(output, place) : 0;
    const bool relative = spread != nullptr && spread->relative()[output];
    const auto [least, most] = LimitsOfIntervals(model, output);
    for (int64_t row = 0; row < low.rows; ++row) {
      const double value = low[row][output];
      const double half = spread != nullptr ? factor * high[row][output]
                                            : model.measured_error()->At(output, value);
      const double below = relative ? value * std::exp(-half) : value - half;
      const double above = relative ? value * std::exp(half) : value + half;
      low[row][output] = static_cast<T>(below < least ? least : below);
      high[row][output] = static_cast<T>(above > most ? most : above);
    }
  }
}

std::string_view WhyNoErrorBars(const Json& report) {
  if (report.IsNull()) {
    return "it was not made by a fit or an approximation, or it has been changed since";
  }
  if (report.Find("goal_ratio") != nullptr) return "its approximation ended before it was checked";
  if (report.Find("held_out_rows") == nullptr) {
    return "its fit held no rows out, as with a named optimizer, a start, very few rows or an "
           "early stop; use the default fit, or give validation rows";
  }
  return "its fit had too few held-out targets, was stopped early, or was made by uat 1.0; fit it "
         "again";
}

}  // namespace

std::pair<double, double> LimitsOfIntervals(const Model& model, int64_t output) noexcept {
  constexpr double kUnlimited = std::numeric_limits<double>::infinity();
  const double least = model.output_scaling()[output].logarithmic ? 0 : -kUnlimited;
  if (model.spread() == nullptr || model.spread()->limits().lower.empty()) {
    return {least, kUnlimited};
  }
  const Box& limits = model.spread()->limits();
  return {std::max(least, limits.lower[output]), limits.upper[output]};
}

void RequireErrorBars(const Model& model) {
  if (model.spread() != nullptr || model.measured_error() != nullptr) return;
  Fail(Fault::kUnsupported, "the model has no error bars, because ",
       WhyNoErrorBars(model.report()));
}

template <class T>
void StandardDeviations(const Model& model, ConstMatrix<T> x, Matrix<T> deviations) {
  RequireErrorBars(model);
  if (model.spread() != nullptr) Forward(model.spread()->sizes(), x, deviations);
  if (!NeedsValues(model)) return;
  const int64_t chunk = CeilDivide(kValuesBesideDeviations, model.outputs());
  for (int64_t first = 0; first < x.rows; first += chunk) {
    const std::vector<T> values = Predictions<T>(model, x.Rows(first, chunk));
    for (int64_t row = 0; row * model.outputs() < std::ssize(values); ++row) {
      FinishDeviations(model, &values[row * model.outputs()], deviations[first + row]);
    }
  }
}

template <class T>
void Intervals(const Model& model, ConstMatrix<T> x, double level, Matrix<T> low, Matrix<T> high) {
  if (std::isnan(level) || level <= 0 || level >= 1) {
    Fail(Fault::kInvalidArgument, "level is ", level,
         "; it must be above 0 and below 1, such as 0.9 for 90%");
  }
  RequireErrorBars(model);
  if (!IsBacked(model, level)) {
    Fail(Fault::kInvalidArgument, "level is ", level,
         "; the fit's held-out rows were too few to back a level above ",
         model.spread()->most_level());
  }
  Forward(model, x, low);
  if (model.spread() != nullptr) Forward(model.spread()->sizes(), x, high);
  FinishIntervals(model, level, low, high);
}

template <class T>
bool StandardDeviationRow(const Model& model, const T* x, T* deviations) noexcept {
  if (!HasRowOnStack(model)) return false;
  if (model.spread() != nullptr) ForwardOneRow(model.spread()->sizes(), x, deviations);
  if (!NeedsValues(model)) return true;
  std::array<T, kMaxStackWidth> values;
  ForwardOneRow(model, x, values.data());
  FinishDeviations(model, values.data(), deviations);
  return true;
}

template <class T>
bool IntervalRow(const Model& model, const T* x, double level, T* low, T* high) noexcept {
  if (!HasRowOnStack(model) || !IsBacked(model, level)) return false;
  ForwardOneRow(model, x, low);
  if (model.spread() != nullptr) ForwardOneRow(model.spread()->sizes(), x, high);
  FinishIntervals(model, level, Matrix(low, 1, model.outputs()), Matrix(high, 1, model.outputs()));
  return true;
}

template void StandardDeviations<float>(const Model&, ConstMatrix<float>, Matrix<float>);
template void StandardDeviations<double>(const Model&, ConstMatrix<double>, Matrix<double>);
template void Intervals<float>(const Model&, ConstMatrix<float>, double, Matrix<float>,
                               Matrix<float>);
template void Intervals<double>(const Model&, ConstMatrix<double>, double, Matrix<double>,
                                Matrix<double>);
template bool StandardDeviationRow(const Model&, const float*, float*) noexcept;
template bool StandardDeviationRow(const Model&, const double*, double*) noexcept;
template bool IntervalRow(const Model&, const float*, double, float*, float*) noexcept;
template bool IntervalRow(const Model&, const double*, double, double*, double*) noexcept;

}  // namespace uat
