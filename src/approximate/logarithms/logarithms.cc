#include "approximate/logarithms/logarithms.h"

#include <algorithm>
#include <map>

#include "approximate/evenly_picked.h"
#include "approximate/logarithms/logarithm_selection.h"
#include "approximate/logarithms/polynomial_fit.h"
#include "base/indices.h"
#include "base/vectors.h"

namespace uat {
namespace {

// More samples allow a higher degree, which looks further toward the goal. Under a small
// max_evaluations they are at most a fifth of it, which is also the first round of few_samples.h.
constexpr int64_t kEvidenceSamples = 400;
constexpr int64_t kRegionalEvidenceSamples = 1000;
constexpr int64_t kBudgetOverEvidence = 5;
// A polynomial is as large as its samples determine well, within limits that keep a fit quick.
constexpr int64_t kSamplesForMonomial = 3;
constexpr int64_t kMostMonomials = 100;
constexpr int64_t kMostDegree = 10;
// Further outputs would cost a fit each. So only this many are fitted, and all take the same
// choice, which also keeps them alike for combinations.h.
constexpr int64_t kMostJudgedOutputs = 8;

// Over a smaller factor a logarithm is all but linear. Over the larger one, points that are spread
// evenly miss the low end, so half of the samples are spread over the logarithm
// (any_pipe_friction).
constexpr double kLeastSpan = 1.01;
constexpr double kWideSpan = 10;
// An output that comes within this factor of its absolute tolerance may well reach zero between the
// samples, and its logarithm has features there that the goal does not care about.
constexpr double kLeastOverTolerance = 100;

// A fit within this share of the goal is as good as exact.
constexpr double kExactRatio = 0.1;

// The columns that may have a logarithm but need not. Flags count the inputs first, and then the
// groups of outputs.
class Candidates {
 public:
  explicit Candidates(const Search& search)
      : box_(search.space.box()),
        named_(search.angles.NamedLogarithms(search.settings.log_inputs)),
        outputs_(search.samples.outputs()) {
    const Shape shape = search.shape();
    for (const int64_t input : search.space.free()) {
      if (named_[input].logarithmic || search.angles.period(input) > 0) continue;
      if (Spans(input, kLeastSpan) && !shape.IsConvexIn(input)) inputs_.push_back(input);
    }
    const Matrix<const double> y = search.samples.y();
    for (int64_t output = 0; output < outputs_ && y.rows > 0; ++output) {
      double least = y[0][output];
      for (int64_t row = 0; row < y.rows; ++row) least = std::min(least, y[row][output]);
      if (least <= kLeastOverTolerance * search.goal.tolerance(output)) continue;
      if (IsConvexOutput(shape, output)) continue;
      if (groups_.empty() || outputs_ <= kMostJudgedOutputs) groups_.emplace_back();
      groups_.back().push_back(output);
    }
  }

  int64_t size() const { return std::ssize(inputs_) + std::ssize(groups_); }

  Flags WideInputs() const {
    Flags flags(size());
    for (size_t index = 0; index < inputs_.size(); ++index) {
      flags[index] = Spans(inputs_[index], kWideSpan);
    }
    return flags;
  }

  Space SpaceWith(const Flags& flags) const {
    std::vector<Scaling::Column> columns = named_.columns();
    for (size_t index = 0; index < inputs_.size(); ++index) {
      columns[inputs_[index]].logarithmic = flags[index];
    }
    return {box_, Scaling(std::move(columns))};
  }

  Flags OutputsWith(const Flags& flags) const {
    Flags logarithmic(outputs_);
    for (size_t group = 0; group < groups_.size(); ++group) {
      for (const int64_t output : groups_[group]) {
        logarithmic[output] = flags[inputs_.size() + group];
      }
    }
    return logarithmic;
  }

  LogarithmChoice With(const Flags& flags) const { return {SpaceWith(flags), OutputsWith(flags)}; }

  // The flags of what the search works in now.
  Flags Taken(const Search& search) const {
    Flags flags;
    for (const int64_t input : inputs_) flags.push_back(search.space.scaling()[input].logarithmic);
    for (const std::vector<int64_t>& group : groups_) {
      flags.push_back(!search.log_outputs.empty() && search.log_outputs[group.front()]);
    }
    return flags;
  }

  Flags WithInputs(Flags flags, bool taken) const {
    std::fill_n(flags.begin(), inputs_.size(), taken);
    return flags;
  }
  Flags WithOutputs(Flags flags, bool taken) const {
    std::fill_n(flags.rbegin(), groups_.size(), taken);
    return flags;
  }

 private:
  bool Spans(int64_t input, double factor) const {
    return box_.lower[input] > 0 && box_.upper[input] > factor * box_.lower[input];
  }

  Box box_;
  Scaling named_;
  int64_t outputs_;
  std::vector<int64_t> inputs_;
  std::vector<std::vector<int64_t>> groups_;
};

// The samples of one region, and the polynomial that they can determine.
struct RegionSamples {
  std::vector<int64_t> rows;
  std::vector<Monomial> monomials;
};

std::vector<RegionSamples> SamplesByRegion(const Search& search) {
  std::map<int32_t, std::vector<int64_t>> rows_by_label;
  for (int64_t row = 0; row < search.samples.size(); ++row) {
    const int32_t label = search.LabelOfSample(row);
    if (label >= 0) rows_by_label[label].push_back(row);
  }
  const int64_t dimensions = search.space.dimensions();
  std::vector<RegionSamples> regions;
  for (const auto& [label, all] : rows_by_label) {
    std::vector<int64_t> rows = EvenlyPicked(all, kEvidenceSamples);
    const int64_t most = std::min<int64_t>(kMostMonomials, std::ssize(rows) / kSamplesForMonomial);
    std::vector<Monomial> monomials = ListMonomials(dimensions, kMostDegree, most);
    if (!monomials.empty()) regions.push_back({std::move(rows), std::move(monomials)});
  }
  return regions;
}

// The logarithm of the root mean square ratio to the goal, for an affine fit and for the full
// polynomial. The first is there because a product is a polynomial too, yet no easy work for a
// network. `points` are the region's, in unit coordinates.
std::vector<double> PolynomialErrors(const Search& search, const RegionSamples& region,
                                     Matrix<const double> points, int64_t output,
                                     bool logarithmic) {
  const Scaling::Column column{.logarithmic = logarithmic};
  const auto value = [&](int64_t point) { return search.samples.y()[region.rows[point]][output]; };
  std::vector<double> targets(points.rows);
  std::vector<double> factors(points.rows);
  for (int64_t point = 0; point < points.rows; ++point) {
    targets[point] = column.Scaled(value(point));
    const double allowed = search.Allowed(region.rows[point], output);
    factors[point] = allowed > 0 ? column.UnscaledSlope(value(point)) / allowed : 0;
  }
  std::vector<double> errors;
  const std::span<const Monomial> all = region.monomials;
  for (const auto monomials : {all.first(1 + points.columns), all}) {
    std::vector<double> ratios = FitPolynomial(monomials, points, targets, factors);
    for (int64_t point = 0; point < points.rows; ++point) {
      ratios[point] = factors[point] * (ratios[point] - targets[point]);
    }
    errors.push_back(
        std::log(kExactRatio + Norm(ratios) / std::sqrt(static_cast<double>(points.rows))));
  }
  return errors;
}

// Sets search.space and search.log_outputs from the samples at hand.
void TakeBestLogarithms(Search& search) {
  const Candidates candidates(search);
  const std::vector<RegionSamples> regions = SamplesByRegion(search);
  if (candidates.size() == 0 || regions.empty()) return;
  const std::vector<int64_t> outputs =
      EvenlyPicked(Consecutive(search.samples.outputs()), kMostJudgedOutputs);
  search.log_outputs.clear();
  const Scaling usual = search.MakeCoordinates().outputs;

  const auto errors = [&](const Flags& flags) {
    search.monitor.Check();
    const Space space = candidates.SpaceWith(flags);
    const Flags logarithmic = candidates.OutputsWith(flags);
    std::vector<double> each;
    for (const RegionSamples& region : regions) {
      std::vector<double> units;
      for (const int64_t row : region.rows)
        Append(units, space.ToUnit(search.samples.x().Row(row)));
      const Matrix<const double> points(units.data(), std::ssize(region.rows), space.dimensions());
      for (const int64_t output : outputs) {
        Append(each, PolynomialErrors(search, region, points, output,
                                      logarithmic[output] || usual[output].logarithmic));
      }
    }
    return each;
  };
  UseLogarithms(candidates.With(SelectLogarithms(candidates.size(), errors, regions.size() > 1)),
                search);
}

}  // namespace

Resumable<> ChooseLogarithms(Search& search) {
  const Candidates candidates(search);
  if (candidates.size() == 0 || search.space.dimensions() == 0) co_return;
  const int64_t wanted = search.has_regions() ? kRegionalEvidenceSamples : kEvidenceSamples;
  const int64_t count =
      std::min(wanted, (search.samples.size() + search.Spare()) / kBudgetOverEvidence);
  const Flags wide = candidates.WideInputs();
  if (std::ranges::count(wide, true) > 0) {
    std::vector<Point> points = candidates.SpaceWith(wide).Design(count / 2, search.random);
    co_await search.Evaluate(std::move(points));
  }
  co_await search.Fill(count);
  TakeBestLogarithms(search);
}

Scaling InputLogarithms(const Model& model) {
  std::vector<Scaling::Column> columns(model.inputs());
  for (int64_t input = 0; input < model.inputs(); ++input) {
    columns[input].logarithmic = model.IsLogarithmicInput(input);
  }
  return Scaling(std::move(columns));
}

LogarithmChoice CurrentLogarithms(const Search& search) {
  return {search.space, search.log_outputs};
}

void UseLogarithms(const LogarithmChoice& choice, Search& search) {
  search.space = choice.space;
  search.log_outputs = choice.outputs;
}

std::vector<LogarithmChoice> RivalLogarithms(const Search& search) {
  const Candidates candidates(search);
  const Flags taken = candidates.Taken(search);
  std::vector<Flags> seen = {taken};
  std::vector<LogarithmChoice> rivals;
  for (const Flags& of_inputs :
       {candidates.WithInputs(taken, true), candidates.WithInputs(taken, false), taken}) {
    for (const bool of_outputs : {true, false}) {
      const Flags flags = candidates.WithOutputs(of_inputs, of_outputs);
      if (std::ranges::find(seen, flags) != seen.end()) continue;
      seen.push_back(flags);
      rivals.push_back(candidates.With(flags));
    }
  }
  return rivals;
}

}  // namespace uat
