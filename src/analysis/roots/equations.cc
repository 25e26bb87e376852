#include "analysis/roots/equations.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "analysis/roots/elimination.h"
#include "model/locate.h"
#include "model/spread.h"

namespace uat {
namespace {

// A miss counts as rounding if it is within this share of the target, which spares most models the
// measurement of their noise. It also does if this many roundings of the target or of the unknowns
// explain it.
constexpr double kTargetShare = 1e-12;
constexpr double kRoundings = 4;

// An output that rounding moves by more than this share of its size has a cliff, which counts as a
// jump. It is the cube root of the precision.
template <class T>
constexpr double kMostRoundingShare = std::is_same_v<T, float> ? 5e-3 : 6e-6;

// The noise is measured over this many short steps. It is the second largest change that the slopes
// do not explain, so that one jump among them is passed over. A miss that is due to noise is a draw
// of the same size, and is hardly ever kNoiseMultiple times as large.
constexpr int kNoiseSteps = 6;
constexpr double kNoiseMultiple = 8;

}  // namespace

Equations::Equations(const Model& model, System system, RowJacobian jacobian,
                     std::pmr::memory_resource* memory)
    : model_(model),
      system_(system),
      compute_(jacobian),
      equations_(count(), memory),
      unknowns_(memory),
      x_(model.inputs(), memory),
      y_(model.outputs(), memory),
      jacobian_(x_.size() * y_.size(), memory),
      nearest_(count(), memory),
      probe_(count(), memory),
      matrix_(count() * count(), memory),
      step_(count(), memory),
      noise_(count(), memory) {
  unknowns_.reserve(count());
}

template <class T>
bool Equations::Pose(const T* target, const T* start) {
  epsilon_ = std::numeric_limits<T>::epsilon();
  most_rounding_ = kMostRoundingShare<T>;
  nearest_.has_value = solved_ = settled_ = false;
  largest_residual_ = 0;
  std::copy_n(start, x_.size(), x_.begin());
  unknowns_.clear();
  for (const int64_t input : system_.unknowns) {
    unknowns_.emplace_back(model_, input, x_[input], std::is_same_v<T, float>);
  }
  for (int64_t index = 0; index < count(); ++index) {
    Equation& equation = equations_[index];
    equation.output = system_.outputs.empty() ? index : system_.outputs[index];
    equation.target = target[index];
    equation.tolerance = system_.tolerance.empty() ? 0 : system_.tolerance[index];
    const Scaling::Column& column = model_.output_scaling()[equation.output];
    equation.logarithmic = column.logarithmic && equation.target > 0;
    equation.weight = std::isnormal(column.scale) ? 1 / std::abs(column.scale) : 1;
    equation.value =
        equation.weight * (equation.logarithmic ? std::log(equation.target) : equation.target);
  }
  return AllFinite(std::span(target, count()));
}

template <class T>
bool Equations::Answer(T* x) const {
  std::ranges::transform(x_, x, [](double value) { return static_cast<T>(value); });
  for (int64_t index = 0; index < count(); ++index) {
    x[system_.unknowns[index]] = nearest_.has_value ? static_cast<T>(nearest_.x[index])
                                                    : std::numeric_limits<T>::quiet_NaN();
  }
  const std::span<const T> row(x, x_.size());
  return solved_ &&
         (model_.encoding() != nullptr ? model_.encoding()->Contains(model_.domain(), row)
                                       : model_.domain().Contains(row));
}

void Equations::Compute(std::span<const double> unknowns) {
  for (int64_t index = 0; index < count(); ++index) x_[system_.unknowns[index]] = unknowns[index];
  compute_(model_, x_.data(), y_.data(), jacobian_.data());
}

double Equations::Slope(int64_t equation, int64_t unknown) const {
  return jacobian_[equations_[equation].output * x_.size() + system_.unknowns[unknown]];
}

double Equations::Miss(int64_t equation) const {
  return std::abs(y_[equations_[equation].output] - equations_[equation].target);
}

void Equations::Read(Iterate& point) const {
  for (int64_t row = 0; row < count(); ++row) {
    const Equation& equation = equations_[row];
    const double y = y_[equation.output];
    point.values[row] = equation.weight * (equation.logarithmic ? std::log(y) : y);
    const double factor = equation.logarithmic ? equation.weight / y : equation.weight;
    for (int64_t column = 0; column < count(); ++column) {
      point.slopes[row * count() + column] =
          factor * Slope(row, column) * unknowns_[column].Rate(point.x[column]);
    }
  }
  point.has_value = AllFinite(point.values);
}

int32_t Equations::Piece() const {
  int32_t piece = 0;
  PieceIndices<double>(model_, {x_.data(), 1, std::ssize(x_)}, {&piece, 1});
  return piece;
}

double Equations::SizeOf(const Equation& equation) {
  return std::abs(equation.target) + (equation.logarithmic ? 0 : 1 / equation.weight);
}

double Equations::MostRounding(const Equation& equation) const {
  return most_rounding_ * SizeOf(equation);
}

// The miss that rounding or the caller's tolerance allows.
double Equations::Allowed(int64_t index) const {
  const Equation& equation = equations_[index];
  // An output of 0 is still a sum of terms as large as its scale.
  double sizes = SizeOf(equation);
  for (int64_t column = 0; column < count(); ++column) {
    const double x = x_[system_.unknowns[column]];
    // On a face of the domain, more than one rounding would reach beyond it.
    const bool on_face = x == unknowns_[column].lower() || x == unknowns_[column].upper();
    sizes += std::abs(Slope(index, column) * x) / (on_face ? kRoundings : 1);
  }
  const double rounding = kTargetShare * std::abs(equation.target) +
                          std::min(MostRounding(equation), kRoundings * epsilon_ * sizes);
  return std::max(rounding, equation.tolerance);
}

bool Equations::MeetsTargets(FunctionRef<double(int64_t equation)> allowance) const {
  for (int64_t equation = 0; equation < count(); ++equation) {
    if (!(Miss(equation) <= std::max(Allowed(equation), allowance(equation)))) return false;
  }
  return true;
}

void Equations::Evaluate(Iterate& point) {
  Compute(point.x);
  Read(point);
  if (solved_ || !point.has_value) return;
  largest_residual_ = std::max(largest_residual_, std::abs(Residual(point, 0)));
  solved_ = MeetsTargets([](int64_t) { return 0.0; });
  if (solved_ || !nearest_.has_value || Gain(nearest_, point) > 0) {
    nearest_ = point;
    settled_ = false;
  }
}

double Equations::Gain(const Iterate& from, const Iterate& to) const {
  double gain = 0;
  for (int64_t index = 0; index < count(); ++index) {
    gain += (from.values[index] - to.values[index]) * (Residual(from, index) + Residual(to, index));
  }
  return gain;
}

bool Equations::NewtonStep(const Iterate& from, Iterate& to) {
  std::ranges::copy(from.slopes, matrix_.begin());
  for (int64_t index = 0; index < count(); ++index) step_[index] = -Residual(from, index);
  if (!Eliminate(matrix_, step_)) return false;
  for (int64_t index = 0; index < count(); ++index) {
    to.x[index] = unknowns_[index].Moved(from.x[index], step_[index]);
  }
  return to.x != from.x;
}

void Equations::Settle() {
  if (solved_ || settled_ || !nearest_.has_value) return;
  settled_ = true;
  // Newton's step from one side of a step ends on the other, unless the model is nearly level.
  solved_ = IsWithinNoise() ||
            (AllowsSteps() && NewtonStep(nearest_, probe_) && IsStep(nearest_.x, probe_.x));
}

// Only pieces can jump. Any other model has a root between the two, though a cliff there would
// still be no use to the caller. The outputs that were seen give the size of a model that has no
// scaling.
void Equations::SettleAtJump(double nearer, double further) {
  const bool is_small = std::abs(Residual(nearest_, 0)) <= most_rounding_ * largest_residual_;
  solved_ = solved_ || (model_.any_pieces() == nullptr && is_small);
  Settle();
  solved_ = solved_ || (AllowsSteps() && IsStep({&nearer, 1}, {&further, 1}));
}

// Walks away from the nearest point in short steps. A surprise is the part of an output's change
// that the slopes at the step's two ends do not explain. The walk keeps to one piece, since
// rounding in a border's network could take it back and forth over a jump.
bool Equations::IsWithinNoise() {
  for (int64_t index = 0; index < count(); ++index) {
    const Unknown& unknown = unknowns_[index];
    const double x = nearest_.x[index];
    const double inwards = x - unknown.lower() < unknown.upper() - x ? 1 : -1;
    step_[index] = inwards * unknown.ShortStep(x) * unknown.Rate(x);
  }
  int32_t piece = 0;
  for (int steps = 0; steps <= kNoiseSteps; ++steps) {
    for (int64_t index = 0; index < count(); ++index) {
      probe_.x[index] = nearest_.x[index] + steps * step_[index];
    }
    Compute(probe_.x);
    const int32_t before = std::exchange(piece, Piece());
    if (steps > 0 && piece != before) return false;
    for (int64_t equation = 0; equation < count(); ++equation) {
      const double value = y_[equations_[equation].output];
      double rise = 0;
      for (int64_t column = 0; column < count(); ++column) {
        rise += Slope(equation, column) * step_[column];
      }
      if (steps == 0) {
        noise_[equation] = {Miss(equation) <= Allowed(equation) ? 0 : Miss(equation), value, rise,
                            0, 0};
        if (noise_[equation].needed > MostRounding(equations_[equation])) return false;
      } else {
        noise_[equation].StepTo(value, rise);
      }
    }
    const auto explains = [](const Noise& noise) {
      return noise.needed <= kNoiseMultiple * noise.second;
    };
    if (std::ranges::all_of(noise_, explains)) return true;
  }
  return false;
}

void Equations::Noise::StepTo(double next_value, double next_rise) {
  const double surprise =
      std::abs(next_value - value - (rise + next_rise) / 2) - std::abs(next_rise - rise);
  if (std::isfinite(surprise)) {
    second = std::max(second, std::min(largest, surprise));
    largest = std::max(largest, surprise);
  }
  value = next_value;
  rise = next_rise;
}

bool Equations::AllowsSteps() const {
  return model_.measured_error() != nullptr && model_.any_pieces() != nullptr &&
         system_.tolerance.empty();
}

// Whether the target lies between the two sides of a small step. Each side is within the measured
// error of the function, so they are at most twice that apart. An error above the approximation's
// goal may be that of a true jump, so no more than the goal counts.
bool Equations::IsStep(std::span<const double> nearer, std::span<const double> further) {
  const Json& ratio = *model_.report().Find("goal_ratio");
  const double over_goal = ratio.Is<double>() ? std::max(1.0, ratio.Number()) : 1;
  const auto error = [&](int64_t equation) {
    return model_.measured_error()->At(equations_[equation].output, equations_[equation].target) /
           over_goal;
  };
  const auto read = [&](std::span<const double> x) {
    for (int64_t index = 0; index < count(); ++index) probe_.x[index] = x[index];
    Compute(x);
    Read(probe_);
  };
  read(further);
  if (!MeetsTargets([&](int64_t equation) { return 2 * error(equation); })) return false;
  for (int64_t index = 0; index < count(); ++index) step_[index] = Residual(probe_, index);
  read(nearer);
  double agreement = 0;
  for (int64_t index = 0; index < count(); ++index) {
    agreement += step_[index] * Residual(probe_, index);
  }
  return agreement < 0 && MeetsTargets(error);
}

template bool Equations::Pose(const float*, const float*);
template bool Equations::Pose(const double*, const double*);
template bool Equations::Answer(float*) const;
template bool Equations::Answer(double*) const;

}  // namespace uat
