#include "approximate/check/check.h"

#include <algorithm>

#include "approximate/borders/survey.h"
#include "approximate/check/compass.h"
#include "approximate/check/gaps.h"
#include "approximate/check/model_extremes.h"
#include "approximate/pieces/cell_design.h"
#include "approximate/pieces/piece_cell.h"
#include "approximate/pieces/seams.h"
#include "approximate/slopes/differences.h"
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

// With one input: the gaps that are halved in each round, and the part of a tight reserve's probes
// that go to gaps.
constexpr int64_t kGapsInRound = 2;
constexpr int64_t kProbesForGap = 2;

// A check that is not the last ends as soon as it finds this ratio.
constexpr double kClearFailure = 2 * kPass;

// Differences make a probe costly, so one in this many goes first, in case the model clearly fails.
constexpr int64_t kProbesForFirstProbe = 8;
// The chords that get a second step, and at most this part of a tight reserve.
constexpr int64_t kMostExtendedChords = 32;
constexpr int64_t kReserveOverExtended = 16;
// The last check leaves this part of a tight reserve for shorter steps (slopes/short_steps.h).
constexpr int64_t kReserveOverShortSteps = 8;

// With one input, a check of this many samples needs no margin. With three, the true error has been
// five times the largest that they found.
constexpr double kConclusiveSamples = 16;

// Each piece gets about as many, since points that are spread over the box miss small cells.
std::vector<Point> ProbesOfPieces(Search& search, const Model& model, int64_t count) {
  std::vector<Point> points = MeasureSeams(model, search).worst_points;
  points.resize(std::min<int64_t>(std::ssize(points), count / kProbesForInnerPoint));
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
  const double room = kProbeShare * static_cast<double>(limit - search.samples.evaluations()) /
                      static_cast<double>(search.slope_goal.EvaluationsAtPoint());
  const int64_t count = std::clamp<int64_t>(static_cast<int64_t>(std::ceil(room)), 0, wanted);

  std::vector<Point> points = space.Corners(count / kProbesForCorner);
  // A corner that has a sample may still lack its chords.
  if (!search.slope_goal.by_differences()) {
    std::erase_if(points, [&](const Point& point) { return search.samples.Find(point) >= 0; });
  }
  if (count < wanted) Append(points, MiddlesOfWorstGaps(search, CeilDivide(count, kProbesForGap)));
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

class ModelCheck {
 public:
  ModelCheck(Search& search, bool last)
      : search_(search),
        last_(last),
        limit_(last ? search.max_evaluations - search.ReserveForLaterPeriods()
                    : std::min(search.max_evaluations,
                               search.samples.evaluations() + search.Reserve())) {}

  Resumable<double> Run() {
    const bool by_differences = search_.slope_goal.by_differences();
    if (by_differences && last_) limit_ -= Room() / kReserveOverShortSteps;
    const int64_t extended =
        by_differences ? std::min(kMostExtendedChords, Room() / kReserveOverExtended) : 0;
    limit_ -= extended;
    const std::vector<Point> points = ProbePoints(search_, model_, limit_, last_);
    if (by_differences && !last_) {
      std::vector<Point> some;
      for (size_t index = 0; index < points.size(); index += kProbesForFirstProbe) {
        some.push_back(points[index]);
      }
      co_await Probe(some);
    }
    if (!HasFailed()) {
      co_await Probe(points);
    }
    co_await Climb();
    if (by_differences && !HasFailed()) {
      const std::vector<int64_t> worst = LargestFirst(ratios_, extended);
      co_await ExtendWorstChords(search_, model_, worst, limit_ + extended);
      UpdateRatios();
    }
    co_return MaxNorm(ratios_);
  }

 private:
  int64_t Room() const { return std::max<int64_t>(0, limit_ - search_.samples.evaluations()); }
  bool HasFailed() const { return !last_ && MaxNorm(ratios_) > kClearFailure; }

  Resumable<> Probe(const std::vector<Point>& points) {
    const int64_t first = search_.samples.size();
    // Chords that would pass the limit are of no use, so the points leave room for them.
    const int64_t for_chords = Room() - CeilDivide(Room(), search_.slope_goal.EvaluationsAtPoint());
    co_await search_.Evaluate(points, limit_ - for_chords);
    co_await SampleChordsFor(search_, model_, first, points, limit_);
    co_await LabelAroundMislabelled(search_, model_, labelled_, limit_);
    labelled_ = search_.labels.size();
    UpdateRatios();
  }

  Resumable<> Climb() {
    std::optional<CompassSearches> searches;
    int64_t gaps = kGapsInRound;
    for (int round = 0; round < kCompassRounds && !HasFailed() && Room() > 0; ++round) {
      if (!searches) {
        searches.emplace(search_, model_, ratios_,
                         Room() / search_.slope_goal.EvaluationsAtPoint());
      }
      std::vector<Point> points = MiddlesOfWorstGaps(search_, gaps);
      if (points.empty()) gaps = 0;
      Append(points, searches->Advance(ratios_));
      co_await Probe(points);
    }
  }

  // Measures the samples that are new, and the slopes of older ones that have new chords.
  void UpdateRatios() {
    std::vector<int64_t> older;
    for (const Chord& chord : std::span(search_.chords.all()).subspan(chords_)) {
      if (chord.sample < std::ssize(ratios_)) older.push_back(chord.sample);
    }
    chords_ = std::ssize(search_.chords.all());
    VisitSlopeErrors(
        model_, {search_.samples, search_.chords, search_.slope_goal}, older,
        [&](int64_t sample) { return search_.Counts(model_, sample); },
        [&](const SlopeError& error) {
          ratios_[error.sample] = std::max(ratios_[error.sample], error.Ratio());
        });
    Append(ratios_, search_.Measure(model_, std::ssize(ratios_)).ratios);
  }

  Search& search_;
  const Model model_ = search_.Best();
  bool last_;
  int64_t limit_;  // on the evaluations
  std::vector<double> ratios_;
  // How many of each have been taken into account.
  int64_t labelled_ = 0;
  int64_t chords_ = 0;
};

}  // namespace

Resumable<double> Check(Search& search, bool last) {
  search.monitor.BeginStage("checking", last ? 1 : 0, 1);
  ModelCheck check(search, last);
  const double worst = co_await check.Run();
  co_return worst;
}

Resumable<std::optional<StopReason>> TryToFinish(Search& search) {
  if (search.NextCheckIsLast()) co_return StopReason::kEvaluationLimit;
  const double worst = co_await Check(search, false);
  if (worst <= kPass) co_return StopReason::kToleranceMet;
  co_return std::nullopt;
}

std::vector<int64_t> CheckedSamples(const Search& search) {
  std::vector<int64_t> checked;
  for (int64_t sample = search.first_unseen; sample < search.samples.size(); ++sample) {
    if (!search.chords.IsAuxiliary(sample)) checked.push_back(sample);
  }
  return checked;
}

bool IsCheckInconclusive(const Search& search, const Misfit& misfit) {
  if (search.space.dimensions() != 1 || misfit.worst_ratio > 1) return false;
  const auto checked = static_cast<double>(CheckedSamples(search).size());
  return misfit.worst_ratio > checked / kConclusiveSamples ||
         (checked < kFewestToCheck && HasUnsampledStep(search));
}

}  // namespace uat
