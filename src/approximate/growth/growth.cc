#include "approximate/growth/growth.h"

#include <algorithm>

#include "approximate/growth/continuation.h"
#include "approximate/growth/growth_rules.h"
#include "approximate/growth/network_attempt.h"
#include "approximate/growth/race.h"
#include "base/vectors.h"
#include "network/shaped_layers.h"

namespace uat {
namespace {

constexpr int64_t kFirstWidth = 4;

// At one size, the losers of a race may take this share of the work that is left.
constexpr double kShareOfRace = 0.25;

// The search has stalled after this many widths in a row that gained nothing. The widest network
// gets a few more starts, since one start can be unlucky.
constexpr int kMostFailedWidenings = 3;
constexpr int kMostRestarts = 2;

// Each size starts afresh. Widening a trained network inherits its large, cancelling weights, and
// then takes twice the parameters to get as far. A size is named by the width of two hidden layers,
// and a contender of another depth has as many parameters.
class Growth {
 public:
  Growth(Search& search, WorkBudget& budget) : search_(search), budget_(budget) {}

  Resumable<StopReason> Run() {
    while (width_ > 0 && Parameters(width_) > search_.MaxParameters()) --width_;
    if (width_ == 0) co_return StopReason::kParameterLimit;
    while (true) {
      co_await SampleFor(search_, Layers(width_));
      std::optional<StopReason> reason = co_await TrainContenders();
      if (!reason) reason = Widen();
      if (reason) co_return *reason;
    }
  }

 private:
  // The last hidden layer can give no more combinations than it has units.
  Architecture Layers(int64_t width, int64_t depth = 2, Activation activation = {}) const {
    const int64_t outputs =
        combinations_ ? std::min(width, combinations_->count) : search_.samples.outputs();
    return Architecture::Uniform(std::ssize(inputs_), std::vector(depth, width), outputs,
                                 activation);
  }
  int64_t Parameters(int64_t width, int64_t depth = 2) const {
    return ModelParameters(search_, Layers(width, depth));
  }

  // The same width if the caps leave no room for more.
  int64_t Wider() const {
    return NextWidth(width_, [&](int64_t width) { return CapsAllow(search_, Layers(width)); });
  }

  ScaledStack RandomNetwork(const Contender& contender) {
    UseLogarithms(contender.logarithms, search_);
    const Coordinates coordinates = search_.MakeCoordinates();
    if (search_.any_form()) combinations_ = FindCombinations(search_, coordinates);
    int64_t width = 1;
    while (Parameters(width + 1, contender.depth) <= Parameters(width_)) ++width;
    const Architecture layers = Layers(width, contender.depth, contender.activation);
    ScaledStack network{RandomStack(layers, search_.random), inputs_,
                        search_.features.Scaled(coordinates), std::nullopt};
    if (combinations_) network.combinations = Leading(*combinations_, layers.outputs());
    network.signs = SignsFor(layers, search_.ShapeOn(inputs_));
    AdaptStart(layers, network.signs, search_.random, network.stack.parameters);
    return network;
  }

  // Gives a reason to stop the search, or nothing if it is time to leave this size.
  Resumable<std::optional<StopReason>> TrainContenders() {
    const bool is_widest = Wider() == width_;
    race_.Enter(search_, width_, is_widest,
                kShareOfRace * budget_.left() / WorkOfAttempt(search_, Layers(width_)));
    std::vector<NetworkAttempt> attempts;
    for (const Contender& contender : race_.contenders()) {
      attempts.emplace_back(search_, RandomNetwork(contender), set_);
      const bool is_last = is_widest && race_.contenders().size() == 1;
      const std::optional<StopReason> reason = co_await attempts.back().Train(budget_, is_last);
      if (reason) co_return reason;
    }
    raced_ = attempts.size() > 1;
    const NetworkAttempt& best = attempts[raced_ ? PickWinner(attempts) : 0];
    set_ = best.set();
    ratio_ = best.least_ratio();
    co_return std::nullopt;
  }

  // Returns the winner's index. The largest error is too much a matter of luck to judge by.
  int64_t PickWinner(const std::vector<NetworkAttempt>& attempts) {
    std::vector<double> errors;
    errors.reserve(attempts.size());
    for (const NetworkAttempt& attempt : attempts) {
      errors.push_back(Norm(search_.Measure(ToModel(search_, attempt.network())).ratios));
    }
    const int64_t winner = race_.KeepBest(errors);
    UseLogarithms(race_.contenders().front().logarithms, search_);
    return winner;
  }

  // Moves on to the next width, or gives a reason to stop.
  std::optional<StopReason> Widen() {
    const bool failed = WideningFailed(ratio_, least_ratio_, Layers(width_).parameter_count());
    failed_widenings_ = failed ? failed_widenings_ + 1 : 0;
    least_ratio_ = std::min(least_ratio_, ratio_);
    if (Wider() == width_ && raced_) return std::nullopt;  // the winner has all its starts to come
    if (Wider() == width_ && restarts_++ == kMostRestarts) {
      return Parameters(width_ + 1) > search_.MaxParameters() ? StopReason::kParameterLimit
                                                              : StopReason::kEvaluationLimit;
    }
    if (failed_widenings_ == kMostFailedWidenings && restarts_ == 0) return StopReason::kStalled;
    width_ = Wider();
    return std::nullopt;
  }

  Search& search_;
  WorkBudget& budget_;
  std::vector<int64_t> inputs_ = search_.features.ColumnsOf(search_.NetworkInputs());
  Race race_{search_};
  bool raced_ = false;  // at this size
  int64_t width_ = kFirstWidth;
  std::optional<Combinations> combinations_;  // in the last contender's coordinates
  TrainingSet set_;
  double ratio_ = 0;  // the least worst ratio at this size
  double least_ratio_ = std::numeric_limits<double>::infinity();  // and at those before
  int failed_widenings_ = 0;
  int restarts_ = 0;
};

}  // namespace

Resumable<StopReason> GrowNetwork(Search& search, double share) {
  WorkBudget budget(search, share);
  const std::optional<StopReason> of_start = co_await ContinueFromStart(search, budget);
  if (of_start) co_return *of_start;
  Growth growth(search, budget);
  const StopReason reason = co_await growth.Run();
  co_return reason;
}

}  // namespace uat
