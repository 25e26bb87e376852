#include "approximate/borders/border_fit.h"

#include <algorithm>

#include "approximate/pieces/refinement_rules.h"
#include "approximate/pieces/sine_fit.h"
#include "base/indices.h"
#include "base/vectors.h"
#include "kernels/lapack.h"

namespace uat {
namespace {

// sin(kAxisFrequency·u)/kAxisFrequency is u to rounding. A power of two keeps the division exact.
constexpr double kAxisFrequency = 0x1p-26;

// Brackets are placed less evenly than a design, and the error must show among them.
constexpr double kBracketsForUnknown = 2;
constexpr int64_t kSpareBrackets = 3;

// A border of the domain is moved outward by this many times its error, so that a valid point on
// it, such as one whose mass fractions add up to exactly 1, has a value. The limit keeps the two
// together within kBorderErrorShare of the border distance.
constexpr double kOffsetOverError = 2;
constexpr double kMostOffsetOverAccuracy = 8;

Stack WithAxisUnit(const Stack& sines, int64_t input) {
  const int64_t inputs = sines.architecture.inputs();
  const int64_t units = sines.architecture.outputs();
  Stack layer{Architecture({{inputs, units + 1, {Activation::kSin}}}),
              std::vector<double>((inputs + 1) * (units + 1))};
  const Matrix<double> weights(layer.parameters.data(), inputs + 1, units + 1);
  Copy(Matrix(sines.parameters.data(), inputs + 1, units), weights);
  weights[input][units] = kAxisFrequency;
  return layer;
}

}  // namespace

double Border::Height(const Space& cell, Point unit) const {
  unit[axis] = -1;
  return -1 - network->SumOfSines(cell.FromUnit(unit)) - offset;
}

// With one input a border is a point, and any one degree will do.
BorderFitter::BorderFitter(const Space& space, double accuracy)
    : space_(space),
      accuracy_(accuracy),
      degrees_(space.dimensions() > 1 ? Degrees(space.dimensions() - 1) : std::vector<int64_t>{1}) {
}

int64_t BorderFitter::BracketsFor(int64_t level) const {
  if (space_.dimensions() == 1) return 1;
  const auto unknowns = static_cast<double>(Monomials(space_.dimensions() - 1, degrees_[level]));
  return static_cast<int64_t>(kBracketsForUnknown * unknowns) + kSpareBrackets;
}

const BorderFitter::HeightBasis& BorderFitter::BasisFor(int64_t axis, int64_t level) {
  if (const auto found = bases_.find({axis, level}); found != bases_.end()) return found->second;
  std::vector<int64_t> others = space_.free();
  if (others.size() > 1) others.erase(others.begin() + axis);
  SineBasis sines(others, space_.inputs(), degrees_[level], accuracy_);
  auto with_axis = std::make_shared<Stack>(WithAxisUnit(*sines.layer(), space_.free()[axis]));
  return bases_.emplace(std::pair(axis, level), HeightBasis{std::move(sines), std::move(with_axis)})
      .first->second;
}

Border BorderFitter::Fit(const Space& cell, std::span<const Bracket* const> brackets) {
  std::vector<Point> middles;
  for (const Bracket* bracket : brackets) middles.push_back(cell.ToUnit(bracket->Middle()));
  const int64_t axis = NearestPlane(middles).axis;
  const int64_t input = space_.free()[axis];
  // The box's side, in the cell's coordinates.
  const double side = space_.SideAt(input, cell.box().upper[input]) /
                      cell.scaling()[input].UnscaledSlope(cell.box().upper[input]);

  FitPoints points{space_.inputs(), 1};
  points.x.resize(middles.size() * points.inputs);
  for (size_t row = 0; row < middles.size(); ++row) {
    for (int64_t index = 0; index < space_.dimensions(); ++index) {
      if (index != axis) points.x[row * points.inputs + space_.free()[index]] = middles[row][index];
    }
    points.y.push_back(middles[row][axis]);
    points.allowed.push_back(side);
  }
  const std::vector<int64_t> rows = Consecutive(std::ssize(middles));

  std::vector<SineFit> fits;
  for (int64_t level = 0; level < std::ssize(degrees_); ++level) {
    if (level > 0 &&
        (fits.back().worst_ratio <= accuracy_ || BracketsFor(level) > std::ssize(rows))) {
      break;
    }
    fits.push_back(FitSines(BasisFor(axis, level).sines, points, rows, accuracy_));
  }
  const int64_t level = std::ssize(fits) - 1;
  const int64_t lower = std::max<int64_t>(0, ComparisonLevel(degrees_, level));

  // The input less the height.
  std::vector<double> weights = fits.back().weights;
  Multiply(weights, -1);
  weights.insert(weights.end() - 1, 1 / kAxisFrequency);
  LocalNetwork network{BasisFor(axis, level).with_axis, cell.scaling(), std::move(weights)};

  // The brackets vote on which label is below.
  const int32_t one = brackets.front()->first_label;
  const int32_t other = brackets.front()->second_label;
  int64_t votes = 0;
  for (const Bracket* bracket : brackets) {
    const bool rises = network.SumOfSines(bracket->first) < network.SumOfSines(bracket->second);
    votes += rises == (bracket->first_label == one) ? 1 : -1;
  }
  Border border{.network = nullptr,
                .below_label = votes >= 0 ? one : other,
                .above_label = votes >= 0 ? other : one,
                .axis = axis,
                .level = level,
                .error = fits.back().worst_ratio,
                .error_at_lower_level = fits[lower].worst_ratio,
                .offset = 0};
  const double margin = side * std::min(kOffsetOverError * (border.error + accuracy_),
                                        kMostOffsetOverAccuracy * accuracy_);
  if (border.below_label == kOutside) border.offset = -margin;
  if (border.above_label == kOutside) border.offset = margin;
  network.weights.back() -= border.offset;
  border.network = std::make_shared<LocalNetwork>(std::move(network));
  return border;
}

// The residual of one coordinate's regression on the others is the inverse of that diagonal entry
// of the inverse of the scatter matrix.
Flatness NearestPlane(const std::vector<Point>& points) {
  constexpr double kLeastScatter = 1e-14;  // keeps the matrix of a flat border definite
  const int64_t dimensions = std::ssize(points.front());
  Point mean(dimensions);
  for (const Point& point : points) AddScaled(mean, 1 / static_cast<double>(points.size()), point);
  std::vector<double> centred;
  for (const Point& point : points) Append(centred, Moved(point, -1, mean));
  std::vector<double> storage(dimensions * dimensions);
  const Matrix<double> scatter(storage.data(), dimensions, dimensions);
  Syrk({centred.data(), std::ssize(points), dimensions}, scatter, false);
  for (int64_t index = 0; index < dimensions; ++index) {
    scatter[index][index] += kLeastScatter * static_cast<double>(points.size());
  }
  Flatness flatness{0, std::numeric_limits<double>::infinity()};
  if (!Factorize(scatter)) return {0, 0};
  for (int64_t axis = 0; axis < dimensions; ++axis) {
    Point column(dimensions);
    column[axis] = 1;
    Solve(scatter, column);
    if (1 / column[axis] < flatness.residual) flatness = {axis, 1 / column[axis]};
  }
  return flatness;
}

}  // namespace uat
