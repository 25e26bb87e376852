#include "approximate/pieces/region_search.h"

#include <algorithm>

#include "approximate/pieces/region_points.h"
#include "approximate/plan.h"
#include "base/vectors.h"

namespace uat {

RegionSearch::RegionSearch(Search& whole, const Borders& borders, int32_t label, int64_t shares,
                           const Scaling& outputs)
    : whole_(whole),
      borders_(borders),
      label_(label),
      search_(whole.space.box(), whole.samples.outputs(), SettingsFor(shares),
              [&whole](const Progress& /*progress*/) {
                whole.monitor.Poll();
                return !whole.monitor.stopping();
              }) {
  for (const Scaling::Column& column : outputs.columns()) {
    search_.log_outputs.push_back(column.logarithmic);
  }
  search_.has_final_logarithms = true;
  TakeSamples();
  TakeChords();
}

Resumable<StopReason> RegionSearch::Run() {
  Findings findings;
  Resumable<> work = RunSearch(search_, findings);
  while (!work.Resume()) {
    std::vector<Point> points = MovedIntoRegion(search_.samples.WithdrawPending());
    co_await whole_.Evaluate(std::move(points));
    TakeSamples();
    search_.monitor.MoveToThisThread();
  }
  co_return *findings.stop_reason;
}

ApproximationSettings RegionSearch::SettingsFor(int64_t shares) const {
  ApproximationSettings settings = whole_.settings;
  settings.form = Form::kPlain;
  settings.skips_invalid = false;
  settings.allowance.max_seconds.reset();  // the whole search keeps the time
  settings.periods.clear();                // and wraps the angles
  settings.log_inputs.clear();
  for (const Scaling::Column& column : whole_.space.scaling().columns()) {
    settings.log_inputs.push_back(column.logarithmic ? 1 : 0);
  }
  settings.max_evaluations =
      std::clamp<int64_t>(whole_.Spare() / shares, 1, DefaultEvaluations(settings.effort));
  if (settings.max_parameters) {
    settings.max_parameters = (*settings.max_parameters - borders_.parameter_count()) / shares;
  }
  return settings;
}

bool RegionSearch::IsInside(std::span<const double> x) const {
  return borders_.LabelOf(x) == label_ && !borders_.IsNear(x);
}

std::vector<Point> RegionSearch::MovedIntoRegion(const std::deque<Point>& wanted) {
  std::vector<Point> points;
  std::vector<Point> outside;
  for (const Point& point : wanted) {
    if (IsInside(point)) {
      points.push_back(point);
    } else {
      outside.push_back(whole_.space.ToUnit(point));
    }
  }
  Append(points, PointsInRegion(borders_, label_, whole_.space, outside, anchors_, whole_.random));
  return points;
}

void RegionSearch::TakeSamples() {
  constexpr size_t kMostAnchors = 1000;
  const SampleStore& samples = whole_.samples;
  for (; taken_ < samples.size(); ++taken_) {
    const std::span<const double> x = samples.x().Row(taken_);
    if (whole_.labels.At(x) != label_ || !IsInside(x)) continue;
    search_.samples.Add(whole_.space.box(), samples.x().Rows(taken_, 1),
                        samples.y().Rows(taken_, 1),
                        samples.has_jacobians() ? samples.jacobians()[taken_] : nullptr);
    if (anchors_.size() < kMostAnchors) anchors_.push_back(ToPoint(x));
  }
}

void RegionSearch::TakeChords() {
  const auto own = [&](int64_t sample) {
    return search_.samples.Find(whole_.samples.x().Row(sample));
  };
  for (const Chord& chord : whole_.chords.all()) {
    if (own(chord.sample) < 0 || own(chord.end) < 0) continue;
    search_.chords.Add({chord.input, own(chord.sample), own(chord.end),
                        chord.second_end < 0 ? -1 : own(chord.second_end)});
    search_.chords.MarkAuxiliary(own(chord.end));
  }
}

}  // namespace uat
