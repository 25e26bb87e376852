#include "approximate/growth/race.h"

#include <algorithm>
#include <array>

#include "base/vectors.h"

namespace uat {
namespace {

struct HiddenLayers {
  Activation::Kind activation;
  int64_t depth;
};

constexpr HiddenLayers kPlainLayers{Activation::kTanh, 2};
// The first is the best on average (any_piston, any_borehole). Each of the others wins somewhere,
// by a factor of 2 to 50: tanh on functions that level off, three layers on a function of a
// function (any_otl_circuit), and sines on rotations (robot_arm). A small budget drops them from
// the end.
constexpr std::array<HiddenLayers, 4> kRacedLayers = {{{Activation::kSoftplus, 2},
                                                       {Activation::kTanh, 2},
                                                       {Activation::kSoftplus, 3},
                                                       {Activation::kSin, 2}}};

// Limits on signs make each layer less able, so depth pays. Two layers end at five times the error
// on black_scholes, and tanh gains nothing. Under a small cap, four would leave too few units in
// each for their roles (network/shaped_layers.h). Other layers do not race, since depth pays only
// at widths beyond those of the race.
constexpr HiddenLayers kShapedLayers{Activation::kSoftplus, 4};
constexpr HiddenLayers kSmallShapedLayers{Activation::kSoftplus, 2};
constexpr int64_t kLeastCapOverColumns = 40;

// Narrower networks can rank the logarithms wrongly, and each further size makes the race take
// three times as long.
constexpr int64_t kLeastWidthToRace = 6;
constexpr int64_t kContendersForSurvivor = 3;
// Two starts of one kind can differ by nearly this factor. One that is further behind has lost.
constexpr double kOutOfReach = 5;

HiddenLayers FirstLayers(const Search& search) {
  if (search.shape().empty()) return search.any_form() ? kRacedLayers.front() : kPlainLayers;
  const int64_t columns = search.space.inputs() + search.samples.outputs();
  return search.MaxParameters() < kLeastCapOverColumns * columns ? kSmallShapedLayers
                                                                 : kShapedLayers;
}

}  // namespace

Race::Race(const Search& search) : next_(search.any_form() ? Group::kLogarithms : Group::kNone) {
  const HiddenLayers first = FirstLayers(search);
  contenders_.push_back({{first.activation}, first.depth, CurrentLogarithms(search)});
}

void Race::Enter(const Search& search, int64_t width, bool is_widest, double rivals) {
  if (width < kLeastWidthToRace && !is_widest) return;
  const Contender leader = contenders_.front();
  if (next_ == Group::kLogarithms) {
    for (LogarithmChoice& rival : RivalLogarithms(search)) {
      contenders_.push_back({leader.activation, leader.depth, std::move(rival)});
    }
    next_ = search.shape().empty() ? Group::kLayers : Group::kNone;
  } else if (next_ == Group::kLayers) {
    for (const HiddenLayers& layers : std::span(kRacedLayers).subspan(1)) {
      contenders_.push_back({{layers.activation}, layers.depth, leader.logarithms});
    }
    next_ = Group::kNone;
  }
  const auto kept =
      static_cast<int64_t>(std::clamp(1 + rivals, 1.0, static_cast<double>(contenders_.size())));
  contenders_.erase(contenders_.begin() + kept, contenders_.end());
}

int64_t Race::KeepBest(std::span<const double> errors) {
  const std::vector<int64_t> best = RaceSurvivors(errors);
  std::vector<Contender> survivors;
  survivors.reserve(best.size());
  for (const int64_t index : best) survivors.push_back(contenders_[index]);
  contenders_ = std::move(survivors);
  return best.front();
}

std::vector<int64_t> RaceSurvivors(std::span<const double> errors) {
  std::vector<double> merits(errors.begin(), errors.end());
  Multiply(merits, -1);
  std::vector<int64_t> best =
      LargestFirst(merits, CeilDivide(std::ssize(errors), kContendersForSurvivor));
  while (errors[best.back()] > kOutOfReach * errors[best.front()]) best.pop_back();
  return best;
}

}  // namespace uat
