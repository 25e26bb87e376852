#include "approximate/check.h"

#include <algorithm>

#include "approximate/compass.h"
#include "approximate/extremes.h"
#include "approximate/pieces/cell_design.h"
#include "approximate/pieces/seams.h"
#include "approximate/survey.h"
#include "base/vectors.h"

namespace uat {
namespace {

// The error has about one peak for each parameter, and the probes must land near the highest. With
// fewer, the true error passes the reported one by more (ishigami, wing_weight).
constexpr int64_t kProbesForInput = 1000;
constexpr int64_t kMostProbes = 8000;
constexpr int64_t kProbesForParameter = 4;
constexpr double kProbeShare = 0.6;  // of a tight reserve; the compass searches have the rest
// At most a third of the probes are corners. A tenth each look inside the box and at the model's
// extremes, which uniform points in many inputs never come near (cone).
constexpr int64_t kProbesForCorner = 3;
constexpr int64_t kProbesForInnerPoint = 10;

// Each piece has passed a check of its own by the time that the model is checked, unless this is
// the last.
constexpr int64_t kMostProbesOfPieces = 4000;
constexpr int64_t kMostProbesOfUncheckedPieces = 40'000;

// Small cells would otherwise get none.
std::vector<Point> ProbesOfPieces(Search& search, const Model& model, int64_t count) {
  std::vector<Point> points = MeasureSeams(model, search.space, search.goal).worst_points;
  points.resize(std::min(std::ssize(points), count / kProbesForInnerPoint));
  for (const Point& unit : CellProbes(search.space.dimensions(), count, search.random)) {
    const auto piece = static_cast<int32_t>(search.random.Below(model.piece_count()));
    points.push_back(CellOfPiece(*model.pieces(), piece, search.space).FromUnit(unit));
  }
  return points;
}

std::vector<Point> ProbePoints(Search& search, const Model& model, int64_t limit, bool last) {
  const Space& space = search.space;
  int64_t for_parameters = kProbesForParameter * model.parameter_count();
  if (model.pieces() != nullptr) {
    for_parameters =
        std::min(for_parameters, last ? kMostProbesOfUncheckedPieces : kMostProbesOfPieces);
  }
  const int64_t wanted =
      std::min(kMostProbes, kProbesForInput * space.dimensions()) + for_parameters;
  const double room = kProbeShare * static_cast<double>(limit - search.samples.evaluations());
  const int64_t count = std::clamp<int64_t>(static_cast<int64_t>(std::ceil(room)), 0, wanted);

  std::vector<Point> points = space.Corners(count / kProbesForCorner);
  std::erase_if(points, [&](const Point& point) { return search.samples.Find(point) >= 0; });
  Append(points, ExtremePoints(model, space, count / kProbesForInnerPoint, search.random));
  Append(points, space.InnerPoints(count / kProbesForInnerPoint, search.random));
  if (model.pieces() != nullptr) {
    Append(points,
           ProbesOfPieces(search, model, (count - std::ssize(points)) * for_parameters / wanted));
  }
  // The caller did not ask for these logarithms, and may well use the box evenly.
  if (search.any_form() && space.scaling().any_logarithmic()) {
    const Space even(space.box(), Scaling(space.inputs()));
    Append(points, even.Probes((count - std::ssize(points)) / 2, search.random));
  }
  Append(points, space.Probes(count - std::ssize(points), search.random));
  return points;
}

}  // namespace

Resumable<double> Check(Search& search, bool last) {
  search.monitor.BeginStage("checking", last ? 1 : 0, 1);
  const Model model = search.Best();
  const int64_t limit =
      last ? search.max_evaluations - search.ReserveForLaterPeriods()
           : std::min(search.max_evaluations, search.samples.evaluations() + search.Reserve());
  std::vector<Point> points = ProbePoints(search, model, limit, last);
  std::vector<double> ratios;
  std::optional<CompassSearches> searches;
  for (int round = 0;; ++round) {
    const int64_t labelled = round == 0 ? 0 : search.labels.size();
    co_await search.Evaluate(std::move(points), limit);
    co_await LabelAroundMislabelled(search, model, labelled, limit);
    Append(ratios, search.Measure(model, std::ssize(ratios)).ratios);
    const double worst = MaxNorm(ratios);
    const bool failed = worst > 2 * kPass && !last;
    if (failed || round == kCompassRounds || search.samples.evaluations() >= limit) co_return worst;
    if (!searches) searches.emplace(search, model, ratios, limit - search.samples.evaluations());
    points = searches->Advance(ratios);
  }
}

Resumable<std::optional<StopReason>> TryToFinish(Search& search) {
  // A check that would eat into the reserve has to be the last.
  if (search.Spare() < search.Reserve()) co_return StopReason::kEvaluationLimit;
  const double worst = co_await Check(search, false);
  if (worst <= kPass) co_return StopReason::kToleranceMet;
  co_return std::nullopt;
}

}  // namespace uat
