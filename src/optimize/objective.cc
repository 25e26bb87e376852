#include "optimize/objective.h"

#include "base/vectors.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// Seeds the tile's sweep with the slopes of the selected block's loss at these predictions, and
// returns that loss.
template <class T>
double SeedSlopes(const ResidualBlock& block, ConstMatrix<T> predictions, Tile<T>& tile) {
  const Matrix<T> seeds = tile.sweep().Seeds();
  double total = 0;
  for (int64_t output = 0; output < seeds.columns; ++output) {
    const Loss loss = block.losses[output];
    double sum = 0;
    for (int64_t row = 0; row < seeds.rows; ++row) {
      const double prediction = predictions[row][output];
      const double target = tile.target(row, output);
      sum += tile.weight(row, output) * loss.Value(prediction, target);
      seeds[row][output] =
          static_cast<T>(tile.weight(row, output) * loss.Slope(prediction, target));
    }
    total += sum;
  }
  return total;
}

// The central difference spans this part of the direction (Transtrum and Sethna, 2012).
constexpr double kBendStep = 0.1;

// Seeds the tile's sweep with C·r″, given the predictions a step ahead and a step behind.
template <class T>
void SeedBends(const ResidualBlock& block, Matrix<const T> ahead, Matrix<const T> behind,
               Tile<T>& tile) {
  const Matrix<T> seeds = tile.sweep().Seeds();
  for (int64_t output = 0; output < seeds.columns; ++output) {
    const Loss loss = block.losses[output];
    for (int64_t row = 0; row < seeds.rows; ++row) {
      const double here = tile.prediction(row, output);
      const double second =
          (ahead[row][output] - 2 * here + behind[row][output]) / (kBendStep * kBendStep);
      seeds[row][output] = static_cast<T>(tile.weight(row, output) *
                                          loss.Curvature(here, tile.target(row, output)) * second);
    }
  }
}

// The number of the tile that holds `row`, in a pass over `rows`. Each block starts a tile.
int64_t TileIndex(int64_t row, int64_t rows, int64_t tile_rows) {
  const int64_t block_rows = BlockRows(rows, tile_rows);
  return row / block_rows * CeilDivide(block_rows, tile_rows) + row % block_rows / tile_rows;
}

}  // namespace

template <class T>
Objective<T>::Objective(const Problem& problem, std::span<const int64_t> most_rows)
    : problem_(problem),
      totals_(problem.architecture.parameter_count() + 2),
      packed_(problem.architecture, totals_) {
  for (const Term& term : problem.terms) {
    const int64_t rows = most_rows.empty() ? term.examples.size() : most_rows[terms_.size()];
    const int64_t tile_rows = std::clamp<int64_t>(rows, 1, packed_.tile_rows());
    const double work = kGradientWork * packed_.row_work() *
                        static_cast<double>(rows * (1 + 2 * term.slope_blocks()));
    const int threads =
        ThreadsFor(CeilDivide(rows, BlockRows(rows, tile_rows)), work, problem.monitor.threads());
    terms_.push_back({term, tile_rows, ForEachWorker<Worker>(threads, term, packed_, tile_rows)});
  }
}

template <class T>
double Objective<T>::Pass(TermWorkers& term, int64_t rows, std::span<double> gradient,
                          FunctionRef<void(int, int64_t, int64_t)> visit) {
  const std::span<double> totals = std::span(totals_).last(gradient.size() + 2);
  std::ranges::fill(totals, 0);
  double& loss = totals[gradient.size()];
  double& total_rows = totals.back();
  total_rows = static_cast<double>(rows);

  const int64_t block_rows = BlockRows(rows, term.tile_rows);
  const auto sweep = [&](int64_t block, int index) {
    problem_.monitor.Check();
    term.workers[index].loss = 0;
    const int64_t end = std::min((block + 1) * block_rows, rows);
    for (int64_t first = block * block_rows; first < end; first += term.tile_rows) {
      visit(index, first, std::min(term.tile_rows, end - first));
    }
  };
  ParallelInOrder(CeilDivide(rows, block_rows), std::ssize(term.workers), sweep, [&](int index) {
    loss += term.workers[index].loss;
    if (!gradient.empty()) term.workers[index].sum.MoveTo(problem_.architecture, totals);
  });
  problem_.monitor.Poll();
  problem_.monitor.Sum(totals);

  const double share = total_rows > 0 ? 1 / (total_rows * packed_.outputs()) : 0;
  AddScaled(gradient, share, totals);
  return loss * share;
}

template <class T>
Cost Objective<T>::Evaluate(std::span<const double> parameters, std::span<double> gradient,
                            const Batch* batch) {
  packed_.Refresh(problem_.architecture, parameters);
  std::ranges::fill(gradient, 0);
  Cost cost;
  for (size_t index = 0; index < terms_.size(); ++index) {
    TermWorkers& term = terms_[index];
    const int64_t* positions = batch != nullptr ? (*batch)[index].data() : nullptr;
    const int64_t rows = batch != nullptr ? std::ssize((*batch)[index]) : term.term.examples.size();
    cost.loss += Pass(term, rows, gradient, [&](int thread, int64_t first, int64_t count) {
      Worker& worker = term.workers[thread];
      worker.tile.Load(positions, first, count);
      for (const ResidualBlock& block : term.term.blocks) {
        worker.tile.Select(block);
        worker.loss += SeedSlopes(block, worker.tile.predictions(), worker.tile);
        if (gradient.empty()) continue;
        worker.tile.sweep().Reverse();
        worker.tile.sweep().AddTo(worker.sum);
      }
    });
  }
  cost.penalty = problem_.penalty.Apply(problem_.architecture, parameters, gradient);
  return cost;
}

template <class T>
void Objective<T>::Bend(std::span<const double> parameters, std::span<const double> direction,
                        std::span<double> gradient) {
  const std::vector centre(parameters.begin(), parameters.end());
  packed_.Refresh(problem_.architecture, centre);
  const Packed<T> ahead(problem_.architecture, Moved(centre, kBendStep, direction));
  const Packed<T> behind(problem_.architecture, Moved(centre, -kBendStep, direction));
  std::ranges::fill(gradient, 0);
  for (TermWorkers& term : terms_) {
    const int threads = std::ssize(term.workers);
    auto tiles_ahead = ForEachWorker<Tile<T>>(threads, term.term, ahead, term.tile_rows);
    auto tiles_behind = ForEachWorker<Tile<T>>(threads, term.term, behind, term.tile_rows);
    Pass(term, term.term.examples.size(), gradient, [&](int thread, int64_t first, int64_t count) {
      Tile<T>& tile = term.workers[thread].tile;
      tile.Load(nullptr, first, count);
      Sweep<T>& next = tiles_ahead[thread].sweep();
      Sweep<T>& previous = tiles_behind[thread].sweep();
      for (Sweep<T>* side : {&next, &previous}) side->tape().Forward(tile.sweep().tape().Before(0));
      for (const ResidualBlock& block : term.term.blocks) {
        tile.Select(block);
        SeedBends(block, next.Select(block.channel, tile.directions()),
                  previous.Select(block.channel, tile.directions()), tile);
        tile.sweep().Reverse();
        tile.sweep().AddTo(term.workers[thread].sum);
      }
    });
  }
}

template <class T>
void Objective<T>::Hold(std::span<const double> parameters) {
  if (!held_layers_) held_layers_.emplace(problem_.architecture, parameters);
  held_layers_->Refresh(problem_.architecture, parameters);
  for (TermWorkers& term : terms_) {
    const int64_t rows = term.term.examples.size();
    while (rows > 0 && std::ssize(term.held) <= TileIndex(rows - 1, rows, term.tile_rows)) {
      term.held.emplace_back(term.term, *held_layers_, term.tile_rows);
    }
    Pass(term, rows, {}, [&](int /*thread*/, int64_t first, int64_t count) {
      Tile<T>& held = term.held[TileIndex(first, rows, term.tile_rows)];
      held.Load(nullptr, first, count);
      held.Select(term.term.blocks.front());
    });
  }
}

template <class T>
double Objective<T>::PullBack(std::span<const double> trial, std::span<double> gradient) {
  packed_.Refresh(problem_.architecture, trial);
  std::ranges::fill(gradient, 0);
  double loss = 0;
  for (TermWorkers& term : terms_) {
    const int64_t rows = term.term.examples.size();
    loss += Pass(term, rows, gradient, [&](int thread, int64_t first, int64_t /*count*/) {
      Worker& worker = term.workers[thread];
      Tile<T>& held = term.held[TileIndex(first, rows, term.tile_rows)];
      Sweep<T>& moved = worker.tile.sweep();
      moved.tape().Forward(held.sweep().tape().Before(0));
      for (const ResidualBlock& block : term.term.blocks) {
        if (term.term.blocks.size() > 1) held.Select(block);  // or Hold's selection stands
        worker.loss += SeedSlopes(block, moved.Select(block.channel, held.directions()), held);
        held.sweep().Reverse();
        held.sweep().AddTo(worker.sum);
      }
    });
  }
  return loss;
}

template class Objective<float>;
template class Objective<double>;

}  // namespace uat
