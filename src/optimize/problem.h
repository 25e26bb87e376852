// What an optimiser minimises: blocks of residuals, each with its own weight and loss.
//
//   objective(θ) = Σ over blocks of  weight · mean(w · loss(prediction(θ), target))  +  penalty(θ)
//
// The mean runs over a block's rows and outputs, and w is each residual's own weight. Everything is
// in the layers' coordinates. A new kind of term is a new block, or new rows with their blocks, and
// needs no change to an optimiser.
#pragma once

#include <span>
#include <vector>

#include "base/function_ref.h"
#include "network/signs.h"
#include "network/sweep.h"
#include "optimize/loss.h"
#include "optimize/monitor.h"

namespace uat {

// The rows at which residuals are taken. Each rank of a team holds some of them, and numbers its
// own from 0.
class Examples {
 public:
  virtual int64_t size() const = 0;
  virtual int64_t total_rows() const = 0;  // over the whole team

  virtual void GatherInputs(std::span<const int64_t> positions, Matrix<float> inputs) const = 0;
  virtual void GatherInputs(std::span<const int64_t> positions, Matrix<double> inputs) const = 0;
  // One target and one weight for each output. The weights of all rows have a mean of about 1.
  virtual void GatherTargets(std::span<const int64_t> positions, int64_t channel,
                             Matrix<double> targets, Matrix<double> weights) const = 0;
  // A slope is along the input of its channel, unless this gives a direction among all the inputs
  // for each row, as it does for an angle's cosine and sine. It may use `room` for them.
  virtual Matrix<const double> Directions(std::span<const int64_t> /*positions*/,
                                          int64_t /*channel*/,
                                          std::vector<double>& /*room*/) const {
    return {};
  }
  // The share of the targets that are known. The others have a weight of 0.
  virtual double known_share() const { return 1; }

 protected:
  ~Examples() = default;
};

struct ResidualBlock {
  int64_t channel = kValues;  // the outputs' values, or their slopes along the input of this index
  double weight = 1;
  std::vector<Loss> losses;  // one for each output
};

// The blocks that share their rows, and so one forward pass.
struct Term {
  const Examples& examples;
  std::vector<ResidualBlock> blocks;

  int64_t slope_blocks() const;
  int64_t residuals_in_row() const { return std::ssize(blocks) * std::ssize(blocks[0].losses); }
};

// The block whose residuals are the parameters themselves: strength times the sum of the squared
// weights, and of the biases too if asked.
struct Penalty {
  double strength = 0;
  bool biases = false;

  // Calls visit(first, end) for each run of parameters that it covers.
  void ForEachRun(const Architecture& architecture,
                  FunctionRef<void(int64_t, int64_t)> visit) const;
  // Returns its value, and adds its gradient unless that is empty.
  double Apply(const Architecture& architecture, std::span<const double> parameters,
               std::span<double> gradient = {}) const;
};

struct Problem {
  const Architecture& architecture;
  std::vector<Term> terms;  // an epoch is one pass over the rows of the first
  Penalty penalty;
  Monitor& monitor;
  // Empty, or one for each parameter. Every optimiser keeps to them at every step that it records.
  std::span<const Sign> signs{};

  // Over all terms and the whole team.
  int64_t total_residuals() const;
};

}  // namespace uat
