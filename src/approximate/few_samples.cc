#include "approximate/few_samples.h"

#include <algorithm>
#include <array>

#include "approximate/check/check.h"
#include "approximate/logarithms/logarithms.h"
#include "base/vectors.h"
#include "fit/spread/spread_fit.h"
#include "fit/table_fit.h"
#include "model/error_bars.h"
#include "model/evaluate.h"

namespace uat {
namespace {

// Growth wants five for each parameter, so with fewer it could not pass about 300 parameters
// (scarce_borehole).
constexpr int64_t kFewEquations = 1500;
// After each round, this part of the evaluations has been spent. Early rounds fit with that part of
// the effort, and may already meet an easy goal.
constexpr std::array kRoundShares = {0.2, 0.5, 1.0};
// Under form="any" this round is fitted with other logarithms too. The first has too few samples to
// tell, and the last costs twice as much.
constexpr size_t kRoundWithRival = 1;
// Each new sample is the most uncertain of this many candidates. More would crowd the samples
// together, since they are all chosen before any is evaluated.
constexpr int64_t kChoicesForPoint = 3;
// With logarithms the error gathers in a few corners, which a check of some dozen points misses
// (scarce_borehole). So a third of the reserve goes to the corners where the last two models
// disagree most. If the corners are more than this, as many random probes stand in for them.
constexpr int64_t kReserveOverDisagreements = 3;
constexpr int64_t kProbesForDisagreement = 4000;

// The largest difference between two models at a point, as a ratio to the goal.
double Disagreement(const Goal& goal, const Model& first, const Model& second, const Point& point) {
  const Matrix x(point.data(), 1, std::ssize(point));
  const std::vector<double> one = Predictions(first, x);
  const std::vector<double> other = Predictions(second, x);
  double largest = 0;
  for (int64_t output = 0; output < first.outputs(); ++output) {
    largest = std::max(largest,
                       std::abs(one[output] - other[output]) / goal.Allowed(output, one[output]));
  }
  return largest;
}

// The largest of a model's standard deviations at a point, as a ratio to the goal.
double Uncertainty(const Goal& goal, const Model& model, const Point& point) {
  if (model.spread() == nullptr) return 0;
  const Matrix x(point.data(), 1, std::ssize(point));
  const std::vector<double> values = Predictions(model, x);
  std::vector<double> deviations(values.size());
  StandardDeviations<double>(model, x, Matrix(deviations.data(), 1, model.outputs()));
  double largest = 0;
  for (int64_t output = 0; output < model.outputs(); ++output) {
    largest = std::max(largest, deviations[output] / goal.Allowed(output, values[output]));
  }
  return largest;
}

// A default fit, with its largest held-out error as a ratio to the goal at a typical value.
struct RoundFit {
  Model model;  // with its error bars, if it has any
  double ratio = std::numeric_limits<double>::infinity();
};

std::vector<Point> MostUncertainPoints(Search& search, const Model& current,
                                       const std::optional<Model>& previous, int64_t count) {
  const auto uncertainty = [&](const Point& point) {
    return std::hypot(Uncertainty(search.goal, current, point),
                      previous ? Disagreement(search.goal, current, *previous, point) : 0);
  };
  const std::vector<Point> choices = search.Design(kChoicesForPoint * count);
  std::vector<Point> points;
  for (auto first = choices.begin(); first != choices.end(); first += kChoicesForPoint) {
    points.push_back(*std::ranges::max_element(first, first + kChoicesForPoint, {}, uncertainty));
  }
  return points;
}

Resumable<> ProbeDisagreements(Search& search, const Model& previous) {
  const Model current = search.Best();
  std::vector<Point> probes = search.space.Corners(kProbesForDisagreement);
  Append(probes, search.space.Probes(probes.empty() ? kProbesForDisagreement : 0, search.random));
  std::erase_if(probes, [&](const Point& point) { return search.samples.Find(point) >= 0; });
  std::vector<double> disagreements;
  disagreements.reserve(probes.size());
  for (const Point& point : probes) {
    disagreements.push_back(Disagreement(search.goal, current, previous, point));
  }
  std::vector<Point> points;
  for (const int64_t index :
       LargestFirst(disagreements, search.Reserve() / kReserveOverDisagreements)) {
    points.push_back(probes[index]);
  }
  return search.Evaluate(std::move(points), search.max_evaluations);
}

FitSettings SettingsForRound(Search& search, const Coordinates& coordinates, double share) {
  const auto flags = [](const Scaling& scaling) {
    std::vector<int64_t> logarithmic;
    for (const Scaling::Column& column : scaling.columns())
      logarithmic.push_back(column.logarithmic);
    return logarithmic;
  };
  FitSettings settings = search.settings.default_fit;
  settings.seed = search.random.Below(int64_t{1} << 53);
  settings.effort = share * search.settings.effort;
  settings.log_inputs = flags(coordinates.inputs);
  settings.log_outputs = flags(coordinates.outputs);
  settings.periods = search.features.Periods();
  settings.max_parameters = search.MaxParameters();
  settings.searches = false;  // the samples are scattered and exact, and their slopes are trusted
  return settings;
}

// Offers the default fit's model, without its error bars.
RoundFit FitRound(Search& search, double share) {
  const SampleStore& samples = search.samples;
  const Coordinates coordinates = search.MakeCoordinates();
  const std::vector<double> emphasis = search.Emphasis(coordinates);
  Data data{samples.AsTable(), {}};
  data.training.emphasis = {emphasis.data(), samples.size(), samples.outputs()};
  if (Shape shape = search.shape(); !shape.empty()) {
    data.training.shape = std::make_shared<const Shape>(std::move(shape));
  }

  // The fit has a monitor of its own, which asks ours whether to go on.
  search.monitor.BeginStage("fitting", share, 1);
  double done = 0;
  Monitor monitor({}, {.threads = search.monitor.threads()}, [&](const Progress& progress) {
    search.monitor.Advance(progress.fraction - std::exchange(done, progress.fraction));
    search.monitor.Poll();
    return !search.monitor.stopping();
  });
  const FitSettings settings = SettingsForRound(search, coordinates, share);
  const TableFit fit = FitTable(data, nullptr, settings, monitor);
  // Its error on its own samples says little, so the network from more samples is the better.
  search.Offer(fit.model, !search.monitor.stopping());
  search.monitor.Check();

  RoundFit result{fit.model};
  if (!fit.summary.held_out) return result;
  if (share < 1) {
    std::optional<Spread> spread = FitSpread(data, fit, settings, monitor);
    if (spread) result.model.SetSpread(std::move(*spread));
  }
  result.ratio = 0;
  for (int64_t output = 0; output < samples.outputs(); ++output) {
    const double allowed = search.goal.Allowed(output, coordinates.outputs[output].Unscaled(0));
    result.ratio = std::max(result.ratio, fit.summary.held_out->largest[output] / allowed);
  }
  return result;
}

// Fits again with the likeliest other logarithms, and keeps the better fit and its logarithms.
RoundFit FitRival(Search& search, double share, RoundFit first) {
  const std::vector<LogarithmChoice> rivals = RivalLogarithms(search);
  if (rivals.empty()) return first;
  const Model model = search.Best();
  const LogarithmChoice logarithms = CurrentLogarithms(search);
  UseLogarithms(rivals.front(), search);
  RoundFit rival = FitRound(search, share);
  if (rival.ratio < first.ratio) return rival;
  UseLogarithms(logarithms, search);
  search.Offer(model, true);
  return first;
}

}  // namespace

bool AreFew(int64_t equations) { return equations < kFewEquations; }

Resumable<StopReason> FitFewSamples(Search& search) {
  std::optional<Model> previous;
  std::optional<RoundFit> last;
  for (size_t round = 0; round < kRoundShares.size(); ++round) {
    const int64_t spent = search.samples.evaluations();
    const int64_t count =
        std::llround(kRoundShares[round] * static_cast<double>(spent + search.Spare())) - spent;
    if (last && count > 0) {
      std::vector<Point> points = MostUncertainPoints(search, last->model, previous, count);
      co_await search.Evaluate(std::move(points));
    } else {
      co_await search.Fill(search.samples.size() + count);
    }
    if (round > 0) previous = search.Best();
    last = FitRound(search, kRoundShares[round]);
    if (search.any_form() && round == kRoundWithRival && last->ratio > 1) {
      last = FitRival(search, kRoundShares[round], std::move(*last));
    }
    const double ratio = last->ratio;
    const bool check_follows = ratio <= 1 || round + 1 == kRoundShares.size();
    if (search.any_form() && previous && check_follows) {
      co_await ProbeDisagreements(search, *previous);
    }
    // A check costs samples, so it is made only if the held-out rows expect it to pass.
    if (ratio > 1 || search.Spare() == 0) continue;
    const std::optional<StopReason> reason = co_await TryToFinish(search);
    if (reason) co_return *reason;
  }
  co_return StopReason::kEvaluationLimit;
}

}  // namespace uat
