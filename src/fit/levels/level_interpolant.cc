#include "fit/levels/level_interpolant.h"

#include "base/indices.h"
#include "base/vectors.h"
#include "fit/folds.h"
#include "network/forward.h"

namespace uat {
namespace {

// A rule is tested on about this many values of each output.
constexpr int64_t kValuesForRule = 2000;

// Leaving a level out doubles the spacing there. That multiplies the error by about 3 at a kink, 5
// for straight lines and 10 to 18 for the polynomials.
constexpr double kLeftOutOverBetween = 6;
// A polynomial must lower the squared error by this factor to be worth its risk of overshooting.
constexpr double kGainOfBolderRule = 2;

// A point is moved along as many inputs as keep its stencil within this many points.
constexpr int64_t kMostStencilPoints = 256;

// A polynomial through all the other levels has only one number to get right, and symmetry alone
// can make that exact. So a rule needs two more levels than it reads. Five levels get the cubic all
// the same, as the report then warns that the error is a rough estimate.
bool CanBeTested(LevelRule rule, int64_t levels) {
  return rule.points + 2 <= levels || (rule.points == 4 && levels == 5);
}

}  // namespace

// A move of one input to a point between two of its levels.
struct LevelInterpolant::Move {
  int64_t index;
  LevelRule rule;
  std::span<const double> levels;  // the rule's stencil
  int64_t below;                   // among those
  double to;
};

LevelInterpolant::LevelInterpolant(Network network, const Samples& samples,
                                   std::vector<LevelInput> inputs)
    : network_(std::move(network)),
      samples_(samples),
      inputs_(std::move(inputs)),
      squared_errors_(samples.outputs()) {
  for (const LevelInput& input : inputs_) rules_.push_back(ChooseRule(input));
}

// The random numbers depend on a row's values alone, and so not on its rank or its place.
void LevelInterpolant::ForEachStart(
    int64_t count, uint64_t seed, FunctionRef<void(std::span<const double>, Random&)> visit) const {
  const Samples some = Thinned(samples_, count, seed);
  const std::vector<double> storage = some.AllInputs();
  const Matrix x(storage.data(), some.size(), some.inputs());
  const int64_t copies = std::max<int64_t>(1, count / some.total_rows());
  for (int64_t position = 0; position < some.size(); ++position) {
    Random random(RowKey(some.observations(), some.Row(position), seed + 1));
    for (int64_t copy = 0; copy < copies; ++copy) visit(x.Row(position), random);
  }
}

LevelRule LevelInterpolant::ChooseRule(const LevelInput& input) {
  const int64_t count = std::ssize(input.levels);
  const int64_t outputs = samples_.outputs();
  // For each rule, the squared errors in the caller's units, and then in the layers' together.
  std::vector<double> storage(kLevelRules.size() * (outputs + 1));
  const Matrix squares(storage.data(), std::ssize(kLevelRules), outputs + 1);
  double tests = 0;
  ForEachStart(kValuesForRule / count, 0, [&](std::span<const double> start, Random& /*random*/) {
    const Move whole_line{input.index, {count}, input.levels, 0, 0};
    const std::vector<double> line = ValuesAround(start, {&whole_line, 1});
    for (int64_t left_out = 1; left_out + 1 < count; ++left_out) {
      ++tests;
      std::vector<double> levels = input.levels;
      levels.erase(levels.begin() + left_out);
      for (int64_t output = 0; output < outputs; ++output) {
        std::vector<double> values;
        for (int64_t level = 0; level < count; ++level) {
          if (level != left_out) values.push_back(line[level * outputs + output]);
        }
        const Scaling::Column& column = samples_.coordinates().outputs[output];
        const double actual = line[left_out * outputs + output];
        for (int64_t rule = 0; rule < squares.rows; ++rule) {
          const double guess =
              Interpolate(kLevelRules[rule], levels, values, left_out - 1, input.levels[left_out]);
          squares[rule][output] += std::pow(column.Unscaled(guess) - column.Unscaled(actual), 2);
          squares[rule][outputs] += std::pow(guess - actual, 2);
        }
      }
    }
  });
  samples_.team().Sum(storage);
  tests = samples_.team().Total(tests);
  int64_t best = 0;
  for (int64_t rule = 1; rule < squares.rows && CanBeTested(kLevelRules[rule], count); ++rule) {
    if (kGainOfBolderRule * squares[rule][outputs] < squares[best][outputs]) best = rule;
  }
  if (tests > 0) {
    const double factor = 1 / (tests * kLeftOutOverBetween * kLeftOutOverBetween);
    AddScaled(squared_errors_, factor, squares.Row(best).first(outputs));
    scaled_squared_error_ += factor * squares[best][outputs] / static_cast<double>(outputs);
  }
  return kLevelRules[best];
}

std::vector<LevelInterpolant::Move> LevelInterpolant::ChooseMoves(std::span<const double> start,
                                                                  Random& random) const {
  std::vector<int64_t> order = Consecutive(std::ssize(inputs_));
  random.Shuffle(order);
  std::vector<Move> moves;
  int64_t points = 1;
  for (const int64_t which : order) {
    const std::span<const double> levels = inputs_[which].levels;
    const int64_t count = std::ssize(levels);
    const int64_t own =
        std::ranges::lower_bound(levels, start[inputs_[which].index]) - levels.begin();
    const int64_t below = std::clamp<int64_t>(own - random.Below(2), 0, count - 2);
    const Stencil stencil = StencilOf(rules_[which], below, count);
    if (points * stencil.count > kMostStencilPoints) continue;
    points *= stencil.count;
    moves.push_back({inputs_[which].index, rules_[which],
                     levels.subspan(stencil.first, stencil.count), below - stencil.first,
                     std::lerp(levels[below], levels[below + 1], random.Uniform())});
  }
  return moves;
}

// The outputs at every combination of the moves' levels. The first move's changes most slowly.
std::vector<double> LevelInterpolant::ValuesAround(std::span<const double> start,
                                                   std::span<const Move> moves) const {
  int64_t points = 1;
  for (const Move& move : moves) points *= std::ssize(move.levels);
  std::vector<double> storage(points * start.size());
  const Matrix x(storage.data(), points, std::ssize(start));
  for (int64_t point = 0; point < points; ++point) {
    std::ranges::copy(start, x[point]);
    int64_t stride = points;
    for (const Move& move : moves) {
      stride /= std::ssize(move.levels);
      x[point][move.index] = move.levels[point / stride % std::ssize(move.levels)];
    }
  }
  return Predictions(network_, Matrix<const double>(x));
}

BetweenLevels LevelInterpolant::Sample(int64_t count, uint64_t seed) const {
  // Interpolates along one move after another, each of which shrinks the values by its stencil.
  const auto reduce = [](std::vector<double> values, std::span<const Move> moves, bool straight) {
    for (const Move& move : moves) {
      const size_t rest = values.size() / move.levels.size();
      std::vector<double> line(move.levels.size());
      for (size_t at = 0; at < rest; ++at) {
        for (size_t level = 0; level < line.size(); ++level) {
          line[level] = values[level * rest + at];
        }
        values[at] = Interpolate(straight ? kStraightLines : move.rule, move.levels, line,
                                 move.below, move.to);
      }
      values.resize(rest);
    }
    return values;
  };
  BetweenLevels points;
  ForEachStart(count, seed, [&](std::span<const double> start, Random& random) {
    const std::vector<Move> moves = ChooseMoves(start, random);
    const std::vector<double> values = ValuesAround(start, moves);
    Append(points.smooth, reduce(values, moves, false));
    Append(points.straight, reduce(values, moves, true));
    Append(points.inputs, start);
    for (const Move& move : moves) points.inputs[points.rows * start.size() + move.index] = move.to;
    ++points.rows;
  });
  return points;
}

}  // namespace uat
