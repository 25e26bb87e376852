// The part of search.h that measures models on the samples, and keeps the best.
#include "approximate/borders/near_border.h"
#include "approximate/search.h"
#include "base/vectors.h"

namespace uat {

bool Search::IsNearTrueBorder(std::span<const double> x) const {
  const std::optional<int32_t> own = labels.At(x);
  return own && std::ranges::any_of(
                    NeighboursOf(space, x, settings.border_distance),
                    [&](const Point& other) { return labels.At(other).value_or(*own) != own; });
}

bool Search::IsMislabelled(std::span<const double> x, int32_t fitted_label,
                           FunctionRef<bool()> is_near_fitted) const {
  return labels.At(x).value_or(0) != fitted_label && !is_near_fitted() && !IsNearTrueBorder(x);
}

bool Search::IsMislabelled(const Model& model, std::span<const double> x) const {
  return IsMislabelled(x, LabelAt(model, x),
                       [&] { return IsNearBorder(model, space, x, border_distance); });
}

bool Search::Counts(const Model& model, int64_t sample) const {
  if (!regional()) return true;
  const std::span<const double> x = samples.x().Row(sample);
  const int32_t label = labels.At(x).value_or(0);
  if (label < 0) return false;
  if (label != LabelAt(model, x)) return IsMislabelled(model, x);
  return !IsNearBorder(model, space, x, border_distance);
}

Misfit Search::Measure(const Model& model, int64_t first) const {
  Misfit misfit(model, samples, goal, first, [&](int64_t sample) { return Counts(model, sample); });
  VisitSlopeErrors(model, first, [&](const SlopeError& slope) { misfit.Add(slope, first); });
  for (const int64_t input : slope_goal.inputs()) {
    if (std::isnan(misfit.max_slope_errors[input])) {
      misfit.goal_ratio = std::numeric_limits<double>::infinity();
    }
  }
  return misfit;
}

void Search::VisitSlopeErrors(const Model& model, int64_t first,
                              FunctionRef<void(const SlopeError&)> visit) const {
  if (!slope_goal.any()) return;
  // Later periods test only whether the values repeat. At a wrap the function may give either
  // side's slope.
  std::vector<int64_t> rows;
  for (int64_t sample = first; sample < samples.size(); ++sample) {
    if (space.box().Contains(samples.x().Row(sample))) rows.push_back(sample);
  }
  uat::VisitSlopeErrors(
      model, {samples, chords, slope_goal}, rows,
      [&](int64_t sample) { return Counts(model, sample); }, visit);
}

void Search::SetAside(int64_t most_parameters) {
  aside_.emplace(Aside{Best(), space, log_outputs, most_parameters});
  best_.reset();
}

void Search::EndAside(bool keep_other) {
  if (aside_ && !keep_other) {
    Offer(aside_->model, true);
    space = aside_->space;
    log_outputs = aside_->log_outputs;
  }
  aside_.reset();
}

Misfit Search::Offer(Model model, bool regardless) {
  if (best_) {
    const int64_t first = chords.FirstSampleSince(best_chords_, best_samples_);
    best_ratio_ = std::max(best_ratio_, Measure(*best_, first).worst_ratio);
  }
  best_chords_ = std::ssize(chords.all());
  first_unseen = best_samples_ = samples.size();
  Misfit misfit = Measure(model);
  const double median = Quantile(misfit.ratios, 0.5);
  if (regardless || !best_ ||
      SelectionScore(misfit.worst_ratio, median) < SelectionScore(best_ratio_, best_median_)) {
    model.SetDomain(space.box());
    best_median_ = median;
    best_ratio_ = misfit.worst_ratio;
    best_ = std::move(model);
  }
  return misfit;
}

Model Search::Best() const {
  if (best_) return *best_;
  const Architecture linear({{space.inputs(), std::max<int64_t>(1, samples.outputs()), {}}});
  Network network(linear, std::vector<double>(linear.parameter_count()));
  if (samples.size() > 0) network.SetOutputScaling(MakeCoordinates().outputs);
  Model constant(std::move(network));
  constant.SetDomain(space.box());
  return constant;
}

}  // namespace uat
