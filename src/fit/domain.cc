#include "fit/domain.h"

#include <limits>

#include "fit/standardize.h"

namespace uat {
namespace {

// Ranks agree on an angle's phases through the least and the greatest in each of these bins.
constexpr int64_t kPhaseBins = 720;

// Rows leave part of a circle out if the widest space between them is this share of it, and this
// many times the next widest or the median one. Random phases seldom give such ratios.
constexpr double kLeastSpaceShare = 0.01;
constexpr double kLeastSpaceRatio = 3;
constexpr double kLeastRatioToMedianSpace = 20;

struct Arc {
  double lower;
  double upper;
};

// The arcs that the samples cover in each bin, in order.
std::vector<Arc> CoveredArcs(const Samples& samples, int64_t input, double period) {
  std::vector extremes(2 * kPhaseBins, -std::numeric_limits<double>::infinity());
  for (int64_t position = 0; position < samples.size(); ++position) {
    const double x = samples.observations().unencoded(samples.Row(position), input);
    if (std::isnan(x)) continue;
    const double phase = Phase(x, 0, period);
    const int64_t bin = std::min(static_cast<int64_t>(phase / period * kPhaseBins), kPhaseBins - 1);
    extremes[2 * bin] = std::max(extremes[2 * bin], -phase);
    extremes[2 * bin + 1] = std::max(extremes[2 * bin + 1], phase);
  }
  samples.team().Max(extremes);
  std::vector<Arc> arcs;
  for (int64_t bin = 0; bin < kPhaseBins; ++bin) {
    if (extremes[2 * bin + 1] >= 0) arcs.push_back({0 - extremes[2 * bin], extremes[2 * bin + 1]});
  }
  return arcs;
}

// `given` is the range of the caller's own numbers, which is kept where it can be.
Arc ArcOf(const Samples& samples, int64_t input, double period, Arc given) {
  const std::vector<Arc> arcs = CoveredArcs(samples, input, period);
  if (arcs.empty()) return given;
  // Leaving out the space before each bin leaves one arc. These are the shortest first.
  std::vector<Arc> choices = {{arcs.front().lower, arcs.back().upper}};
  for (size_t index = 1; index < arcs.size(); ++index) {
    choices.push_back({arcs[index].lower - period, arcs[index - 1].upper});
  }
  const auto space = [&](Arc arc) { return period - (arc.upper - arc.lower); };
  std::ranges::stable_sort(choices, std::greater(), space);
  const double widest = space(choices[0]);
  const bool stands_out = choices.size() == 1 || widest >= kLeastSpaceRatio * space(choices[1]) ||
                          widest >= kLeastRatioToMedianSpace * space(choices[choices.size() / 2]);
  if (widest < kLeastSpaceShare * period || !stands_out) {
    const double lower = given.lower < 0 ? -period / 2 : 0;
    return {lower, lower + period};
  }
  return space(given) > widest - period / kPhaseBins ? given : choices[0];
}

}  // namespace

Box DomainOf(const Samples& samples) {
  const Observations& data = samples.observations();
  Box box = Extent(samples, data.callers_inputs());
  for (int64_t index = 0; data.encoding != nullptr && index < data.encoding->inputs(); ++index) {
    const InputEncoding& input = (*data.encoding)[index];
    Arc side{box.lower[index], box.upper[index]};
    if (input.kind == InputEncoding::kAngle) side = ArcOf(samples, index, input.period, side);
    if (input.kind == InputEncoding::kCategory) {
      side = {0, static_cast<double>(input.labels.size() - 1)};
    }
    box.lower[index] = side.lower;
    box.upper[index] = side.upper;
  }
  return box;
}

Box WithDomainOf(const Model& start, Box domain) {
  for (int64_t input = 0; input < start.inputs(); ++input) {
    double& lower = domain.lower[input];
    double& upper = domain.upper[input];
    const Arc old{start.domain().lower[input], start.domain().upper[input]};
    if (lower > upper) {  // the new rows have only gaps here
      lower = old.lower;
      upper = old.upper;
    }
    const double period = start.encoding() != nullptr ? (*start.encoding())[input].period : 0;
    if (period > 0 && std::isfinite(old.upper - old.lower)) {
      const double turns = std::round((old.lower + old.upper - lower - upper) / 2 / period);
      lower += turns * period;
      upper += turns * period;
    }
    if (std::isfinite(old.lower)) lower = std::min(lower, old.lower);
    if (std::isfinite(old.upper)) upper = std::max(upper, old.upper);
  }
  return domain;
}

}  // namespace uat
