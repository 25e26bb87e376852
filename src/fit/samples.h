// Some of a caller's rows and input columns, seen in the layers' coordinates. Nothing is copied.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/function_ref.h"
#include "fit/data.h"
#include "network/scaling.h"
#include "optimize/problem.h"

namespace uat {

struct Coordinates {
  Scaling inputs;
  Scaling outputs;
  bool counts = false;  // the targets are Poisson counts, which stay as they are but for a factor

  double Target(double target, int64_t output) const {
    return counts ? target * std::exp(-outputs[output].shift) : outputs[output].Scaled(target);
  }
};

// The coordinates in which a table's values stay as they are.
Coordinates UnscaledCoordinates(const Observations& data);

// Both are [rows, outputs]. A gap has a target and a weight of 0.
struct TargetsAndWeights {
  std::vector<double> targets;
  std::vector<double> weights;
};

class Samples final : public Examples {
 public:
  // Every row that counts. The arguments must outlast this.
  Samples(const Observations& observations, const Coordinates& coordinates, const Team& team);

  // The samples for which `keep` holds, given the caller's row number.
  Samples Where(FunctionRef<bool(int64_t row)> keep) const;
  // The same rows in other coordinates, which must outlast the result.
  Samples In(const Coordinates& coordinates) const;
  // The same rows and columns of another table, which has as many rows and must outlast the result.
  Samples Over(const Observations& observations) const;
  Samples WithColumns(std::vector<int64_t> columns) const;

  const Observations& observations() const { return *observations_; }
  const Coordinates& coordinates() const { return *coordinates_; }
  const Team& team() const { return *team_; }
  const std::vector<int64_t>& columns() const { return columns_; }
  int64_t inputs() const { return std::ssize(columns_); }
  int64_t outputs() const { return observations_->targets.columns(); }
  // How many of the columns have slopes to fit.
  int64_t slopes() const;

  // This rank's samples, and the caller's row number of each.
  int64_t size() const override {
    return rows_ ? std::ssize(*rows_) : observations_->inputs.rows();
  }
  int64_t Row(int64_t position) const { return rows_ ? (*rows_)[position] : position; }

  // Over the whole team.
  int64_t total_rows() const override { return total_rows_; }
  double known_share() const override { return known_share_; }
  double total_weight() const { return total_weight_; }
  int64_t residuals_in_row() const { return outputs() * (1 + slopes()); }
  int64_t total_residuals() const { return total_rows_ * residuals_in_row(); }

  void GatherInputs(std::span<const int64_t> positions, Matrix<float> inputs) const override;
  void GatherInputs(std::span<const int64_t> positions, Matrix<double> inputs) const override;
  void GatherTargets(std::span<const int64_t> positions, int64_t channel, Matrix<double> targets,
                     Matrix<double> weights) const override;
  Matrix<const double> Directions(std::span<const int64_t> positions, int64_t channel,
                                  std::vector<double>& room) const override;

  // The residuals of the values under these losses, and of any slopes under the squared loss. The
  // blocks' weights add up to 1.
  Term Residuals(const std::vector<Loss>& losses) const;

  // All of this rank's samples in the layers' coordinates, a row for each.
  std::vector<double> AllInputs() const;
  TargetsAndWeights AllTargets() const;

  // The supplied slope of an output along a column that has slopes, in the layers' coordinates. It
  // is NaN if it is not known.
  double ScaledSlope(int64_t row, int64_t output, int64_t column) const;

 private:
  void Keep(FunctionRef<bool(int64_t row)> keep);
  double KnownShare(int64_t row) const;
  double InputPerUnit(int64_t row, int64_t column) const;
  template <class T>
  void Gather(std::span<const int64_t> positions, Matrix<T> inputs) const;

  const Observations* observations_;
  const Coordinates* coordinates_;
  const Team* team_;
  std::vector<int64_t> columns_;
  std::shared_ptr<const std::vector<uint32_t>> rows_;  // null for all
  int64_t total_rows_ = 0;
  double total_weight_ = 0;
  double known_share_ = 1;
};

}  // namespace uat
