#include "approximate/borders/survey.h"

#include <algorithm>
#include <map>

#include "approximate/borders/near_border.h"
#include "base/vectors.h"

namespace uat {
namespace {

// A region of a thousandth of the box then has a few points. Where labels cost evaluations, the
// survey takes at most this share of them.
constexpr int64_t kSurveyPoints = 8000;
constexpr double kSurveyShare = 0.1;
// Each region then gets this many samples, and all together at most this part of the evaluations.
constexpr int64_t kSamplesOfRegion = 48;
constexpr int64_t kSpareOverRegionSamples = 16;

// Points of each label that are tried again, and how far away, in unit coordinates. A true border
// passes between the two about once in a hundred million times.
constexpr int64_t kTriedForNoise = 16;
constexpr double kNudge = 1e-9;
// Labels are noise if at least this part of those change.
constexpr int64_t kTriedOverChangedInNoise = 4;

bool HasInside(const Search& search) {
  return !search.labels.distinct().empty() && search.labels.distinct().back() >= 0;
}

// The first few of each label for which `suits` holds.
std::map<int32_t, std::vector<Point>> SomeOfEachLabel(const LabelStore& labels,
                                                      const std::vector<Point>& points,
                                                      int64_t most,
                                                      FunctionRef<bool(const Point&)> suits) {
  std::map<int32_t, std::vector<Point>> some;
  for (const Point& point : points) {
    const std::optional<int32_t> label = labels.At(point);
    if (label && suits(point) && std::ssize(some[*label]) < most) some[*label].push_back(point);
  }
  return some;
}

// Points on a face are passed over, since a function may well fail just there.
Resumable<> RequireSteadyLabels(Search& search, const std::vector<Point>& surveyed) {
  const Space& space = search.space;
  const auto nudged = [&](const Point& point) {
    Point unit = space.ToUnit(point);
    for (double& value : unit) value += kNudge;
    return space.FromUnit(unit);
  };
  const auto tried = SomeOfEachLabel(
      search.labels, surveyed, kTriedForNoise,
      [&](const Point& point) { return MaxNorm(space.ToUnit(point)) < 1 - 2 * kNudge; });
  if (tried.size() < 2) co_return;
  std::vector<Point> neighbours;
  for (const auto& [label, points] : tried) {
    for (const Point& point : points) neighbours.push_back(nudged(point));
  }
  co_await search.Label(std::move(neighbours));
  for (const auto& [label, points] : tried) {
    std::vector<Point> changed = points;
    std::erase_if(changed, [&, own = label](const Point& point) {
      return search.labels.At(nudged(point)).value_or(own) == own;
    });
    if (!AreNoise(std::ssize(changed), std::ssize(points))) continue;
    Fail(Fault::kInvalidData,
         search.has_regions() ? "the labels seem to be noise"
                              : "the function seems to fail at random",
         ": of ", points.size(),
         label < 0 ? " points outside the domain, " : Join(" points of region ", label, ", "),
         changed.size(), " are not so a billionth of the box away, such as ",
         PointText(changed.front()), "; there are no borders to find");
  }
}

}  // namespace

// A single point may be a removable singularity, such as 0/0.
bool AreNoise(int64_t changed, int64_t tried) {
  return changed > 1 && kTriedOverChangedInNoise * changed >= tried;
}

Resumable<> SurveyRegions(Search& search) {
  std::vector<Point> points = PointsOf(search.samples.x());
  Append(points, PointsOf(search.samples.invalid().x()));
  co_await search.Label(std::move(points));

  int64_t count = kSurveyPoints;
  if (search.settings.skips_invalid) {
    count = std::min(count,
                     1 + static_cast<int64_t>(kSurveyShare * static_cast<double>(search.Spare())));
  }
  // A small survey goes on for as long as it has found nothing inside the domain.
  const Space& space = search.space;
  points.clear();
  do {
    Append(points, space.Corners(count / 4));
    Append(points, space.Probes(count / 2, search.random));
    Append(points, space.Design(count / 4 + 1, search.random));
    Append(points, space.InnerPoints(count / 4, search.random));
    co_await search.Label(points);
    count *= 2;
  } while (!HasInside(search) && count <= kSurveyPoints && search.Spare() > 0);
  co_await RequireSteadyLabels(search, points);

  std::vector<Point> samples;
  const int64_t each =
      std::clamp<int64_t>(search.Spare() / kSpareOverRegionSamples /
                              std::max<int64_t>(1, std::ssize(search.labels.distinct())),
                          1, kSamplesOfRegion);
  for (const auto& [label, some] :
       SomeOfEachLabel(search.labels, points, each, [](const Point& /*point*/) { return true; })) {
    if (label >= 0) Append(samples, some);
  }
  co_await search.Evaluate(std::move(samples));
  if (HasInside(search)) co_return;
  Fail(Fault::kInvalidData, "all of ", search.labels.size(),
       " points spread over the box are outside the domain: ",
       !search.has_regions()           ? "the function is finite at none"
       : search.settings.skips_invalid ? "each has a negative label, or a value that is not finite"
                                       : "each has a negative label");
}

std::vector<int64_t> Mislabelled(const Search& search, const Model& model, int64_t first) {
  std::vector<int64_t> wrong;
  for (int64_t point = first; point < search.labels.size(); ++point) {
    if (search.IsMislabelled(model, search.labels.x().Row(point))) wrong.push_back(point);
  }
  return wrong;
}

Resumable<> LabelAroundMislabelled(Search& search, const Model& model, int64_t first,
                                   int64_t limit) {
  constexpr size_t kMostExamined = 2000;  // with more, the borders are simply wrong
  const std::vector<int64_t> wrong = Mislabelled(search, model, first);
  if (wrong.empty() || wrong.size() > kMostExamined || model.pieces() == nullptr) co_return;
  std::vector<Point> points;
  for (const int64_t point : wrong) {
    Append(points, NeighboursOf(search.space, search.labels.x().Row(point),
                                search.settings.border_distance));
  }
  co_await search.Label(std::move(points), limit);
}

}  // namespace uat
