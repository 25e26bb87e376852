#include "approximate/pieces/strategy.h"

#include "approximate/check/check.h"
#include "approximate/logarithms/logarithms.h"
#include "approximate/pieces/assemble.h"
#include "approximate/pieces/resume.h"

namespace uat {
namespace {

// Measuring a model on all the samples takes about as long as a round. So while the cells are being
// refined, one is offered only when the samples have grown by this factor, in case the work is
// stopped.
constexpr double kGrowthBetweenOffers = 2;

// A start cannot be resumed if it lacks a logarithm that the caller names, or has one that does
// not exist on the box.
bool Resumes(const Search& search) {
  if (!search.start() || !CanResume(*search.start(), search.space.box())) return false;
  for (int64_t input = 0; input < search.space.inputs(); ++input) {
    const bool logarithmic = search.start()->IsLogarithmicInput(input);
    if (logarithmic ? search.space.box().lower[input] <= 0
                    : search.space.scaling()[input].logarithmic) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool TakeLogarithmsOfStart(Search& search) {
  if (!Resumes(search)) return false;
  search.space = Space(search.space.box(), InputLogarithms(*search.start()));
  search.log_outputs.clear();
  for (const Scaling::Column& column : search.start()->pieces()->output_scaling().columns()) {
    if (search.start()->outputs() == search.samples.outputs())
      search.log_outputs.push_back(column.logarithmic);
  }
  return true;
}

PieceStrategy::PieceStrategy(Search& search, double noise_ratio)
    : search_(search), noise_ratio_(noise_ratio), borders_(search) {
  if (!Resumes(search)) return;
  const Pieces& start = *search.start()->pieces();
  CellsByRegion regions = ResumeRegions(start, search.space.box());
  ResumedBorders borders = ResumeBorders(start, search.space.box());
  // Without regions, only a start that has none either can serve.
  const bool unlabelled = borders.rules.size() == 1 && borders.rules[0].nodes.size() == 1 &&
                          borders.rules[0].nodes[0].label == 0;
  if (!search.regional() && !unlabelled) return;
  borders_.Adopt(std::move(borders.tree), std::move(borders.rules));
  Coordinates coordinates = search.MakeCoordinates();
  coordinates.outputs = start.output_scaling();
  refinement_.emplace(search, borders_, std::move(coordinates), noise_ratio);
  refinement_->Adopt(std::move(regions));
}

std::optional<double> PieceStrategy::pieces_needed() const {
  return refinement_ ? refinement_->pieces_needed() : std::nullopt;
}

// New coordinates drop the logarithm of an output that has turned out not to be positive.
void PieceStrategy::AbsorbSamples() {
  while (!refinement_ || !refinement_->Absorb()) {
    refinement_.emplace(search_, borders_, search_.MakeCoordinates(), noise_ratio_);
  }
}

// Where there are borders, no model without them can be the best. Nothing if the borders leave no
// room under the cap on the parameters.
std::optional<Misfit> PieceStrategy::Offer(bool regardless) {
  samples_at_offer_ = search_.samples.size();
  std::optional<Combinations> combinations;
  if (combines_outputs_) {
    combinations =
        FindCombinations(search_, {search_.space.scaling(), refinement_->output_scaling()});
  }
  refinement_->ExpectWidth(combinations ? combinations->count : search_.samples.outputs());
  Model model = AssemblePieces(search_, borders_, refinement_->regions(),
                               refinement_->output_scaling(), combinations);
  if (!search_.Affords(model)) return std::nullopt;
  return search_.Offer(std::move(model), regardless || search_.HasBorders());
}

Resumable<std::optional<StopReason>> PieceStrategy::Build() {
  std::optional<StopReason> reason;
  for (bool first = true; !reason; first = false) {
    search_.monitor.Check();
    if (borders_.Absorb() || (first && search_.regional())) {
      co_await borders_.Update();
    }
    AbsorbSamples();
    if (!refinement_->HasWork()) break;
    if (static_cast<double>(search_.samples.size()) >=
        kGrowthBetweenOffers * static_cast<double>(samples_at_offer_)) {
      Offer(false);
    }
    reason = co_await refinement_->Step();
  }
  AbsorbSamples();
  if (search_.regional()) search_.border_distance = borders_.Distance();
  const bool complete = !reason && !refinement_->HasStuckCells();
  const std::optional<Misfit> misfit = Offer(complete);
  if (!misfit) co_return StopReason::kParameterLimit;
  if (misfit->worst_ratio > 1 && !complete) co_return reason.value_or(StopReason::kStalled);
  co_return reason;
}

Resumable<StopReason> PieceStrategy::Finish() {
  while (true) {
    if (search_.NextCheckIsLast()) co_return StopReason::kEvaluationLimit;
    const double worst = co_await Check(search_, false);
    const bool mislabelled = borders_.Absorb();
    if (search_.regional()) search_.border_distance = borders_.Distance();
    if (worst <= kPass && !mislabelled) co_return StopReason::kToleranceMet;
    AbsorbSamples();
    // Combinations are chosen by the values alone, and no cell can make up for slopes that they
    // lose.
    if (search_.slope_goal.any() && search_.samples.outputs() > 1 &&
        std::exchange(combines_outputs_, false)) {
      const std::optional<Misfit> uncombined = Offer(true);
      if (uncombined && uncombined->worst_ratio <= kPass && !mislabelled) continue;
    }
    refinement_->Reopen(search_.Measure(search_.Best()));
    if (!mislabelled && !refinement_->HasWork()) co_return StopReason::kStalled;
    const std::optional<StopReason> reason = co_await Build();
    if (reason) co_return *reason;
  }
}

}  // namespace uat
