#include "approximate/any_form.h"

#include "approximate/few_samples.h"
#include "approximate/network_strategy.h"
#include "approximate/pieces/region_networks.h"
#include "approximate/pieces/strategy.h"

namespace uat {
namespace {

// Up to the first number of inputs, a few hundred pieces do for six digits (any_black_scholes).
// Past the second, a piece's degree is too low for halving to gain much.
constexpr int64_t kFewInputs = 4;
constexpr int64_t kMostInputsForPieces = 7;
// A trained network seldom gets past the first goal, nor past the second in a short try.
constexpr double kFinestForNetwork = 1e-7;
constexpr double kFinestForShortTry = 1e-5;
// A piece of a useful degree needs this many equations in up to this many inputs, and more than
// few_samples.h is meant for beyond that.
constexpr int64_t kMostInputsForScarcePieces = 2;
constexpr int64_t kFewestForPieces = 200;

// After pieces have succeeded, one network gets a short try. It has this share of a network's usual
// work, which is about half a second, and this many times the pieces' parameters. It pays for
// itself on loose goals, where a few dozen units do.
constexpr double kShareOfShortTry = 0.002;
constexpr int64_t kSizeOverPieces = 2;

FormEvidence GatherEvidence(const Search& search) {
  return {search.space.dimensions(), search.Resolution(search.MakeCoordinates()),
          search.AffordableEquations()};
}

Resumable<StopReason> FindPieces(Search& search, Findings& findings, bool short_try) {
  if (search.HasBorders() && RegionsGetNetworks(GatherEvidence(search))) {
    const StopReason outcome = co_await FindRegionNetworks(search);
    co_return outcome;
  }
  PieceStrategy pieces(search, findings.noise_ratio);
  std::optional<StopReason> reason = co_await pieces.Build();
  // Even a single piece has a seam at an angle's wrap.
  const bool has_seams = search.Best().pieces() != nullptr || search.features.has_harmonics();
  if (!reason && short_try && has_seams && !search.HasBorders()) {
    search.SetAside(kSizeOverPieces * search.Best().parameter_count());
    const StopReason outcome = co_await FindNetwork(search, findings, kShareOfShortTry);
    const bool met = outcome == StopReason::kToleranceMet && !search.HasBorders();
    search.EndAside(met);
    if (met) co_return outcome;
  }
  if (!reason) {
    reason = co_await pieces.Finish();
  }
  findings.pieces_needed = pieces.pieces_needed();
  co_return *reason;
}

}  // namespace

bool PiecesMayHelp(const FormEvidence& evidence) {
  const bool enough = evidence.dimensions <= kMostInputsForScarcePieces
                          ? evidence.equations >= kFewestForPieces
                          : !AreFew(evidence.equations);
  return enough && evidence.dimensions >= 1 && evidence.dimensions <= kMostInputsForPieces;
}

// With one input a network is a linear solve too, and reaches any goal.
bool NetworkMayHelp(const FormEvidence& evidence) {
  return evidence.dimensions == 1 || evidence.resolution >= kFinestForNetwork;
}

bool RegionsGetNetworks(const FormEvidence& evidence) {
  return evidence.dimensions > kFewInputs && !PiecesComeFirst(evidence);
}

bool PiecesComeFirst(const FormEvidence& evidence) {
  return PiecesMayHelp(evidence) &&
         (evidence.dimensions <= kFewInputs || !NetworkMayHelp(evidence));
}

Resumable<StopReason> FindAnyForm(Search& search, Findings& findings) {
  const FormEvidence evidence = GatherEvidence(search);
  const bool resumes_pieces = search.start() && search.start()->pieces() != nullptr;
  // Pieces would follow noise, and are limited in their inputs.
  const bool can_have_pieces =
      findings.noise_ratio <= 1 && search.space.inputs() <= kMaxPieceInputs;
  const bool pieces_first =
      search.HasBorders() || resumes_pieces || (can_have_pieces && PiecesComeFirst(evidence));
  StopReason reason = StopReason::kStalled;
  if (pieces_first) {
    const bool loose = evidence.dimensions == 1 ||
                       (evidence.resolution >= kFinestForShortTry && !AreFew(evidence.equations));
    const bool short_try = loose && !resumes_pieces;
    reason = co_await FindPieces(search, findings, short_try);
    // A network is smaller, and in more inputs needs fewer samples. It is no better at a jump.
    const bool capped = reason == StopReason::kParameterLimit && search.settings.max_parameters;
    // Past a few inputs, it comes far closer than failed pieces even to a goal that it cannot meet.
    const bool helps = capped || evidence.dimensions > kFewInputs ||
                       (evidence.dimensions == kFewInputs && NetworkMayHelp(evidence));
    if (reason == StopReason::kToleranceMet || search.HasBorders() || !helps) co_return reason;
  }
  const StopReason of_network = co_await FindNetwork(search, findings, 1);
  if (!pieces_first || of_network == StopReason::kToleranceMet) reason = of_network;

  // Its samples may have come upon a region that the survey missed.
  const bool failed = reason != StopReason::kToleranceMet && reason != StopReason::kEvaluationLimit;
  if (search.HasBorders() ||
      (failed && !pieces_first && can_have_pieces && PiecesMayHelp(evidence))) {
    reason = co_await FindPieces(search, findings, false);
  }
  co_return reason;
}

}  // namespace uat
