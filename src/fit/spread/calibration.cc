#include "fit/spread/calibration.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

namespace uat {
namespace {

// The nearest of this many rows is near enough, and the search stays linear in the rows.
constexpr size_t kNeighboursTried = 64;
// This many standard errors of the neighbours' correlation are put down to chance.
constexpr double kChanceCorrelation = 2;
// With fewer rows to a group, the limit that the rows put on the level is about that of the groups.
constexpr double kLeastRowsInGroup = 2;
// Beyond this, Student's t is all but normal.
constexpr int64_t kMostDegreesOfFreedom = 100;
// The report warns of a widening by more than this factor, at a level no higher than this one.
constexpr double kNotableWidening = 1.1;
constexpr double kHighestCommonLevel = 0.99;
constexpr double kRoundingOfCount = 1e-9;

struct GroupSums {
  double weight = 0;
  double value = 0;
  double size = 0;
};

// How far the rows of a group depend on one another. The first two are effective counts: the
// numbers of equal weights that would give a mean the same variance (Kish, 1965).
struct Dependence {
  double rows;
  double groups;
  double mean_square;
  double shared_error;  // the share of that which the rows of a group have in common
  double shared_size;   // likewise for the variance of the errors' sizes
};

// A group's mean shows an offset. Its neighbouring rows also show a shared error that changes sign.
Dependence DependenceOf(const std::vector<HeldOutScore>& scores) {
  std::map<double, GroupSums> groups;
  double total = 0;
  double squared_weights = 0;
  double sizes = 0;
  double squares = 0;
  double products = 0;
  for (const auto [value, weight, group, neighbour] : scores) {
    GroupSums& sums = groups[group];
    sums.weight += weight;
    sums.value += weight * value;
    sums.size += weight * std::abs(value);
    total += weight;
    squared_weights += weight * weight;
    sizes += weight * std::abs(value);
    squares += weight * value * value;
    products += weight * value * neighbour;
  }
  double squared_group_weights = 0;
  double of_means = 0;
  double of_mean_sizes = 0;
  for (const auto& [group, sums] : groups) {
    if (sums.weight == 0) continue;
    squared_group_weights += sums.weight * sums.weight;
    of_means += sums.value * sums.value / sums.weight;
    of_mean_sizes += sums.weight * std::pow(sums.size / sums.weight - sizes / total, 2);
  }
  const auto share = [](double part, double whole) {
    return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 1;
  };
  const double rows = total * total / squared_weights;
  return {rows, total * total / squared_group_weights, squares / total,
          std::max(share(of_means, squares),
                   share(products, squares) - kChanceCorrelation / std::sqrt(rows)),
          share(of_mean_sizes, squares - sizes * sizes / total)};
}

// Of n independent scores, the k-th is above a new one with a chance of k / (n + 1). None is above
// the largest.
std::vector<double> ConformalFactors(std::vector<HeldOutScore> scores, double independent) {
  double total = 0;
  for (HeldOutScore& score : scores) {
    score.value = std::abs(score.value);
    total += score.weight;
  }
  std::ranges::sort(scores, {}, &HeldOutScore::value);
  std::vector<double> factors;
  size_t next = 0;
  double below = 0;  // the weight of the scores before the next
  for (const double level : IntervalLevels()) {
    const double wanted = level * (1 + 1 / independent) * total;
    while (next + 1 < scores.size() && below + scores[next].weight < wanted) {
      below += scores[next++].weight;
    }
    const double part = std::min(1.0, (wanted - below) / scores[next].weight);
    factors.push_back(std::lerp(next > 0 ? scores[next - 1].value : 0, scores[next].value, part));
  }
  return factors;
}

// The integral of cosⁿ from 0 to the angle, by its recurrence in steps of two.
double IntegralOfCosinePower(double angle, int64_t power) {
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  double integral = power % 2 == 0 ? angle : sine;
  double term = power % 2 == 0 ? sine * cosine : sine * cosine * cosine;
  for (int64_t n = 2 + power % 2; n <= power; n += 2) {
    integral = (term + static_cast<double>(n - 1) * integral) / static_cast<double>(n);
    term *= cosine * cosine;
  }
  return integral;
}

// The t for which Student's |T| < t has the chance `level`, with at least one degree of freedom.
// With T = √ν·tan θ, the density of θ is in proportion to its cosine to the power ν - 1.
double StudentFactor(double level, int64_t degrees) {
  double low = 0;
  double high = std::numbers::pi / 2;
  const double wanted = level * IntegralOfCosinePower(high, degrees - 1);
  for (int halving = 0; halving < std::numeric_limits<double>::digits; ++halving) {
    const double middle = (low + high) / 2;
    (IntegralOfCosinePower(middle, degrees - 1) < wanted ? low : high) = middle;
  }
  return std::sqrt(static_cast<double>(degrees)) * std::tan(low);
}

}  // namespace

std::vector<int64_t> NeighboursInGroups(Matrix<const double> points,
                                        std::span<const double> groups) {
  std::map<double, std::vector<int64_t>> members;
  for (int64_t row = 0; row < points.rows; ++row) members[groups[row]].push_back(row);
  std::vector<int64_t> neighbours(points.rows);
  for (const auto& [group, rows] : members) {
    for (size_t at = 0; at < rows.size(); ++at) {
      const int64_t row = rows[at];
      neighbours[row] = row;
      double least = std::numeric_limits<double>::infinity();
      for (size_t step = 1; step < std::min(rows.size(), kNeighboursTried); ++step) {
        const int64_t other = rows[(at + step) % rows.size()];
        double square = 0;
        for (int64_t column = 0; column < points.columns; ++column) {
          square += std::pow(points[row][column] - points[other][column], 2);
        }
        if (square < least) neighbours[row] = other;
        least = std::min(least, square);
      }
    }
  }
  return neighbours;
}

// The factors are convex in the level, so interpolating between two of them errs on the wide side.
std::vector<double> IntervalLevels() {
  std::vector<double> levels;
  for (int percent = 0; percent < 100; percent += percent < 80 ? 5 : 1) {
    levels.push_back(percent / 100.0);
  }
  levels.insert(levels.end(), {0.995, 0.998, 0.999, 0.9995});
  return levels;
}

double RootMeanSquare(const std::vector<HeldOutScore>& scores) {
  double squares = 0;
  double total = 0;
  for (const HeldOutScore& score : scores) {
    squares += score.weight * score.value * score.value;
    total += score.weight;
  }
  return std::sqrt(squares / total);
}

Calibration Calibrate(std::vector<HeldOutScore> scores) {
  const auto [rows, groups, mean_square, shared_error, shared_size] = DependenceOf(scores);
  const double shared = std::max(shared_error, shared_size);
  const double independent = 1 / (shared / groups + (1 - shared) / rows);
  Calibration result{ConformalFactors(std::move(scores), independent), rows, groups, false};

  const int64_t degrees = std::clamp<int64_t>(std::llround(groups) - 1, 1, kMostDegreesOfFreedom);
  for (size_t at = 0; const double level : IntervalLevels()) {
    double& factor = result.factors[at++];
    if (level * (rows + 1) > rows * (1 + kRoundingOfCount)) {
      factor = std::numeric_limits<double>::quiet_NaN();
    } else if (rows >= kLeastRowsInGroup * groups && level * (groups + 2) > groups) {
      // The factor rests on the worst group, or nearly so.
      const double of_groups = mean_square * std::pow(StudentFactor(level, degrees), 2);
      const double widened = std::sqrt(std::lerp(factor * factor, of_groups, shared_error));
      result.widened |= level <= kHighestCommonLevel && widened > kNotableWidening * factor;
      factor = std::max(factor, widened);
    }
  }
  return result;
}

}  // namespace uat
