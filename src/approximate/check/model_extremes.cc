#include "approximate/check/model_extremes.h"

#include <algorithm>

#include "base/vectors.h"
#include "model/evaluate.h"

namespace uat {
namespace {

enum class Extreme { kLowest, kHighest, kMostCurved };

// Of many outputs only a few, evenly spread, are searched, since neighbours tend to be alike.
constexpr int64_t kMostOutputs = 4;
constexpr int64_t kRandomStarts = 64;
// A step that succeeds grows and one that fails shrinks, at the rates of the one-fifth rule
// (Rechenberg, 1973). These rounds take the radius from the box's size to a thousandth of it.
constexpr int kSearchRounds = 24;
constexpr int64_t kTries = 16;
constexpr double kFirstRadius = 0.3;
constexpr double kWider = 1.5;
constexpr double kNarrower = 0.6;
// In unit coordinates: below the features that a network of this size can have, and far above
// rounding.
constexpr double kCurvatureStep = 1e-2;
// The second differences along the first inputs stand for all, to bound the cost.
constexpr int64_t kMostCurvedInputs = 16;

std::vector<double> OutputAt(const Model& model, const Space& space, int64_t output,
                             const std::vector<Point>& units) {
  std::vector<double> x;
  for (const Point& unit : units) Append(x, space.FromUnit(unit));
  const std::vector<double> y =
      Predictions<double>(model, {x.data(), std::ssize(units), space.inputs()});
  std::vector<double> values;
  for (size_t row = 0; row < units.size(); ++row)
    values.push_back(y[row * model.outputs() + output]);
  return values;
}

// The sum of the sizes of the second differences along the inputs.
std::vector<double> Curvatures(const Model& model, const Space& space, int64_t output,
                               const std::vector<Point>& units) {
  const int64_t inputs = std::min(space.dimensions(), kMostCurvedInputs);
  std::vector<Point> stencils;
  for (Point unit : units) {
    for (double& value : unit) value = std::clamp(value, kCurvatureStep - 1, 1 - kCurvatureStep);
    stencils.push_back(unit);
    for (int64_t input = 0; input < inputs; ++input) {
      stencils.emplace_back(unit)[input] -= kCurvatureStep;
      stencils.emplace_back(unit)[input] += kCurvatureStep;
    }
  }
  const std::vector<double> y = OutputAt(model, space, output, stencils);
  std::vector<double> curvatures(units.size());
  for (size_t point = 0; point < units.size(); ++point) {
    const double* centre = &y[point * (1 + 2 * inputs)];
    for (int64_t input = 0; input < inputs; ++input) {
      curvatures[point] += std::abs(centre[1 + 2 * input] - 2 * centre[0] + centre[2 + 2 * input]);
    }
  }
  return curvatures;
}

Point FindExtreme(const Model& model, const Space& space, int64_t output, Extreme extreme,
                  Random& random) {
  Point best(space.dimensions());
  double record = -std::numeric_limits<double>::infinity();
  const auto improves = [&](const std::vector<Point>& units) {
    std::vector<double> scores = extreme == Extreme::kMostCurved
                                     ? Curvatures(model, space, output, units)
                                     : OutputAt(model, space, output, units);
    if (extreme == Extreme::kLowest) Multiply(scores, -1);
    const double before = record;
    for (size_t index = 0; index < units.size(); ++index) {
      if (scores[index] > record) std::tie(record, best) = std::tie(scores[index], units[index]);
    }
    return record > before;
  };

  std::vector<Point> units(kRandomStarts, best);
  for (Point& unit : units) {
    const double reach = std::sqrt(random.Uniform());  // so that some lie well inside the box
    for (double& value : unit) value = reach * (2 * random.Uniform() - 1);
  }
  improves(units);
  double radius = kFirstRadius;
  for (int round = 0; round < kSearchRounds; ++round) {
    units.assign(kTries, best);
    for (Point& unit : units) {
      for (double& value : unit) value = std::clamp(value + radius * random.Normal(), -1.0, 1.0);
    }
    radius = std::min(kFirstRadius, radius * (improves(units) ? kWider : kNarrower));
  }
  return space.FromUnit(best);
}

}  // namespace

std::vector<Point> ExtremePoints(const Model& model, const Space& space, int64_t most,
                                 Random& random) {
  std::vector<Point> points;
  const int64_t outputs = std::min(model.outputs(), kMostOutputs);
  for (int64_t index = 0; index < outputs; ++index) {
    for (const Extreme extreme : {Extreme::kLowest, Extreme::kHighest, Extreme::kMostCurved}) {
      if (std::ssize(points) >= most) return points;
      const int64_t output = (2 * index + 1) * model.outputs() / (2 * outputs);
      points.push_back(FindExtreme(model, space, output, extreme, random));
    }
  }
  return points;
}

}  // namespace uat
