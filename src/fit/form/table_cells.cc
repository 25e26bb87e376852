#include "fit/form/table_cells.h"

#include <array>
#include <limits>
#include <map>
#include <numeric>

#include "base/indices.h"
#include "base/vectors.h"
#include "fit/form/cell_regression.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// With fewer rows, a network does better.
constexpr int64_t kLeastRowsForPieces = 800;
// With fewer values of an input, holding out rows says too little of the error between them.
constexpr int64_t kLeastLevelsForPieces = 16;

// The mean square error below which an output gains nothing more, in the scaled targets.
constexpr double kExactSquare = 1e-9 * 1e-9;
// Pruning keeps a split if it lowers the outputs' squared errors by this many percent for each
// percent that it adds to the parameters. At 1, twice the size must bring 30% less RMSE.
constexpr double kLeastElasticity = 1;
constexpr int kPruningRounds = 6;
// Over the cap on parameters, their price rises by this factor at a time.
constexpr double kPriceStep = 1.2;

struct CellNode {
  TableCell cell;
  int64_t column = 0;
  double threshold = 0;  // after any logarithm
  int32_t below = 0;     // 0 for a leaf; the other child follows it
  int64_t depth = 0;
};

struct CellSplit {
  int64_t column;
  double threshold;
  std::array<TableCell, 2> halves;
};

class CellTree {
 public:
  CellTree(const GatheredRows& rows, const CellPlan& plan, Monitor& monitor)
      : plan_(plan),
        monitor_(monitor),
        regression_(rows, plan),
        least_rows_(regression_.bases().back().units()) {
    const TableCell all{Consecutive<int32_t>(rows.size())};
    for (const int32_t row : all.own) floor_ += kExactSquare * rows.Weight(row);
    nodes_.push_back({regression_.Fit(all.own, all)});
    size_t first_of_level = 0;
    while (first_of_level < nodes_.size()) {
      const size_t end = nodes_.size();
      SplitFrom(first_of_level);
      first_of_level = end;
    }
  }

  // Each round weighs the outputs by their errors after the last.
  std::optional<PieceTree> Pruned() const {
    std::vector<bool> splits;
    for (const CellNode& node : nodes_) splits.push_back(node.below > 0);
    Totals totals = TotalsOf(splits, 0);
    for (int round = 0; round < kPruningRounds; ++round) {
      splits = SplitsThatPay(totals, kLeastElasticity);
      totals = TotalsOf(splits, 0);
    }
    PieceTree tree = Assembled(splits);
    for (double price = kLeastElasticity; ParameterCount(tree) > plan_.max_parameters;) {
      price *= kPriceStep;
      if (tree.pieces.size() == 1 || std::isinf(price)) return std::nullopt;
      tree = Assembled(SplitsThatPay(totals, price));
    }
    return tree;
  }

 private:
  struct Totals {
    std::vector<double> errors;
    double parameters;
  };

  // Tries every input on each node from `first` on, and appends the best halves.
  void SplitFrom(size_t first) {
    const int64_t count = std::ssize(nodes_) - static_cast<int64_t>(first);
    std::vector<std::optional<CellSplit>> best(count);
    const int threads = ThreadsFor(count, std::numeric_limits<double>::max(), monitor_.threads());
    ParallelFor(
        count, threads,
        [&](int64_t index, int /*worker*/) { best[index] = BestSplit(nodes_[first + index]); },
        [&] { monitor_.Poll(); });
    double nothing = 0;
    monitor_.Sum({&nothing, 1});  // where a team can stop
    for (int64_t index = 0; index < count; ++index) {
      CellNode& node = nodes_[first + index];
      node.cell.own = node.cell.around = std::vector<int32_t>();
      if (!best[index]) continue;
      node.column = best[index]->column;
      node.threshold = best[index]->threshold;
      node.below = static_cast<int32_t>(nodes_.size());
      const int64_t depth = node.depth + 1;
      for (TableCell& half : best[index]->halves) {
        nodes_.push_back({.cell = std::move(half), .depth = depth});
      }
    }
  }

  std::optional<CellSplit> BestSplit(const CellNode& node) const {
    if (node.depth == kMaxTreeDepth || MaxNorm(node.cell.errors) < floor_) return std::nullopt;
    std::optional<CellSplit> best;
    double least = std::numeric_limits<double>::infinity();
    for (const int64_t column : plan_.columns) {
      monitor_.Check();
      std::optional<CellSplit> split = Halved(node.cell, column);
      if (!split) continue;
      double score = 0;
      for (size_t output = 0; output < plan_.outputs.size(); ++output) {
        score +=
            std::log(floor_ + split->halves[0].errors[output] + split->halves[1].errors[output]);
      }
      if (!(score < least)) continue;
      least = score;
      best = std::move(split);
    }
    return best;
  }

  // Cuts midway between the median and the next lower value.
  std::optional<CellSplit> Halved(const TableCell& cell, int64_t column) const {
    std::vector<double> values;
    for (const int32_t row : cell.own) values.push_back(regression_.Input(row, column));
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    std::array<std::vector<int32_t>, 2> sides;
    double lower = -std::numeric_limits<double>::infinity();
    for (const int32_t row : cell.own) {
      const double value = regression_.Input(row, column);
      sides[value < *middle ? 0 : 1].push_back(row);
      if (value < *middle) lower = std::max(lower, value);
    }
    if (std::ssize(sides[0]) < least_rows_) return std::nullopt;
    return CellSplit{
        column,
        std::midpoint(*middle, lower),
        {regression_.Fit(std::move(sides[0]), cell), regression_.Fit(std::move(sides[1]), cell)}};
  }

  // The sums over the leaves under a node.
  Totals TotalsOf(const std::vector<bool>& splits, int32_t index) const {
    const CellNode& node = nodes_[index];
    if (!splits[index]) {
      return {node.cell.errors, static_cast<double>(node.cell.piece.weights.size())};
    }
    Totals totals = TotalsOf(splits, node.below);
    const Totals above = TotalsOf(splits, node.below + 1);
    AddScaled(totals.errors, 1, above.errors);
    totals.parameters += above.parameters;
    return totals;
  }

  // The subtree of least cost: its errors as shares of the totals, averaged over the outputs, plus
  // `price` times its share of the parameters.
  std::vector<bool> SplitsThatPay(const Totals& totals, double price) const {
    std::vector<double> factors;
    for (const double error : totals.errors) {
      factors.push_back(1 / (error + floor_) / static_cast<double>(totals.errors.size()));
    }
    std::vector<bool> splits(nodes_.size());
    std::vector<double> costs(nodes_.size());
    for (int64_t index = std::ssize(nodes_) - 1; index >= 0; --index) {
      const CellNode& node = nodes_[index];
      const auto size = static_cast<double>(node.cell.piece.weights.size());
      costs[index] = Dot(factors, node.cell.errors) + price * size / totals.parameters;
      if (node.below == 0) continue;
      const double of_halves = costs[node.below] + costs[node.below + 1];
      splits[index] = of_halves < costs[index];
      if (splits[index]) costs[index] = of_halves;
    }
    return splits;
  }

  PieceTree Assembled(const std::vector<bool>& splits) const {
    PieceTree tree;
    for (const Scaling::Column& column : plan_.coordinates.inputs.columns()) {
      tree.logarithmic_inputs.push_back(column.logarithmic);
    }
    for (const int64_t output : plan_.outputs) {
      tree.outputs.push_back(plan_.coordinates.outputs[output]);
    }
    std::map<int32_t, int32_t> places;  // of the bases in use
    std::vector<int32_t> queue = {0};
    while (tree.nodes.size() < queue.size()) {
      const int32_t index = queue[tree.nodes.size()];
      const CellNode& node = nodes_[index];
      if (splits[index]) {
        const auto below = static_cast<int32_t>(queue.size());
        const double threshold =
            tree.logarithmic_inputs[node.column] ? std::exp(node.threshold) : node.threshold;
        tree.nodes.push_back({PieceTree::Node::kCut, static_cast<int32_t>(node.column), threshold,
                              below, below + 1});
        queue.insert(queue.end(), {node.below, node.below + 1});
        continue;
      }
      tree.nodes.push_back({.index = static_cast<int32_t>(tree.pieces.size())});
      PieceTree::Piece& piece = tree.pieces.emplace_back(node.cell.piece);
      const auto [place, is_new] = places.emplace(piece.basis, static_cast<int32_t>(places.size()));
      if (is_new) tree.bases.push_back(*regression_.bases()[piece.basis].layer());
      piece.basis = place->second;
    }
    return tree;
  }

  const CellPlan& plan_;
  Monitor& monitor_;
  CellRegression regression_;
  int64_t least_rows_;           // in a cell
  double floor_ = 0;             // under a total error
  std::vector<CellNode> nodes_;  // children come after their parents
};

}  // namespace

bool SuitsPieces(const GatheredRows& rows, std::span<const int64_t> columns) {
  if (rows.size() < kLeastRowsForPieces || rows.inputs > kMaxPieceInputs) return false;
  if (columns.empty() || std::ssize(columns) > kMostInputsOfCells) return false;
  const std::vector<int32_t> all = Consecutive<int32_t>(rows.size());
  return std::ranges::all_of(columns, [&](int64_t column) {
    return DistinctValues(rows.x(), all, column, kLeastLevelsForPieces) == kLeastLevelsForPieces;
  });
}

std::optional<PieceTree> FitCells(const GatheredRows& rows, const CellPlan& plan,
                                  Monitor& monitor) {
  if (!SuitsPieces(rows, plan.columns)) return std::nullopt;
  return CellTree(rows, plan, monitor).Pruned();
}

}  // namespace uat
