// What a table implies between the levels of its inputs.
//
// A network can be exact on every level and swing between them, and no held-out row shows it. But
// its values on the levels can be trusted, and interpolating those gives a smooth function to hold
// it to. This works whether the other inputs lie on a grid or are scattered, and with noise.
//
// Each input gets the rule (level_rules.h) that best predicts an inner level from the others. The
// error of that prediction also says how far the interpolant itself may be from the truth.
#pragma once

#include <vector>

#include "base/random.h"
#include "fit/levels/level_inputs.h"
#include "fit/levels/level_rules.h"
#include "network/network.h"

namespace uat {

// Points near this rank's rows, but between the levels. All is in the layers' coordinates.
struct BetweenLevels {
  int64_t rows = 0;
  std::vector<double> inputs{};
  std::vector<double> smooth{};    // the interpolant's outputs
  std::vector<double> straight{};  // those of straight lines
};

class LevelInterpolant {
 public:
  // The network reads the samples' columns, in the layers' coordinates. The inputs must be crossed.
  LevelInterpolant(Network network, const Samples& samples, std::vector<LevelInput> inputs);

  // About this many points over the whole team.
  BetweenLevels Sample(int64_t count, uint64_t seed) const;

  // Each output's estimated mean squared error, in the caller's units.
  const std::vector<double>& squared_errors() const { return squared_errors_; }
  // Their mean in the layers' coordinates.
  double scaled_squared_error() const { return scaled_squared_error_; }

 private:
  struct Move;

  void ForEachStart(int64_t count, uint64_t seed,
                    FunctionRef<void(std::span<const double> inputs, Random& random)> visit) const;
  LevelRule ChooseRule(const LevelInput& input);
  std::vector<Move> ChooseMoves(std::span<const double> start, Random& random) const;
  std::vector<double> ValuesAround(std::span<const double> start,
                                   std::span<const Move> moves) const;

  Network network_;
  Samples samples_;
  std::vector<LevelInput> inputs_;
  std::vector<LevelRule> rules_;
  std::vector<double> squared_errors_;
  double scaled_squared_error_ = 0;
};

}  // namespace uat
