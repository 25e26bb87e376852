#include "optimize/normal_equations.h"

#include <cstring>

#include "base/vectors.h"
#include "kernels/lapack.h"
#include "platform/address_space.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// syrk runs near its peak on this many rows, which for 600 parameters fill a second-level cache.
constexpr int64_t kGatheredRows = 192;
constexpr int64_t kTileRows = 48;

// A block has enough residuals to pay for adding its matrix to the total.
constexpr int64_t kLeastBlockResiduals = 2 * kGatheredRows;
constexpr int64_t kMostBlockResiduals = 16 * kGatheredRows;
constexpr int64_t kBlocksForBalance = 16;

double MatrixBytes(int64_t size) { return sizeof(double) * std::pow(static_cast<double>(size), 2); }

int64_t RowsInBlock(const Term& term) {
  const int64_t residuals = term.examples.size() * term.residuals_in_row();
  const int64_t in_block = std::clamp(RoundUp(residuals / kBlocksForBalance, kGatheredRows),
                                      kLeastBlockResiduals, kMostBlockResiduals);
  return CeilDivide(in_block, term.residuals_in_row());
}

}  // namespace

double NormalEquations::Bytes(int64_t parameters) { return 3 * MatrixBytes(parameters); }

NormalEquations::Worker::Worker(const Problem& problem, const Packed<double>& packed,
                                int64_t tile_rows)
    : gradient(problem.architecture.parameter_count()) {
  for (const Term& term : problem.terms) tiles.emplace_back(term, packed, tile_rows);
  const int64_t size = std::ssize(gradient);
  arena = Arena<double>(Arena<double>::SizeOf(kGatheredRows + size, size));
  rows = arena.Take(kGatheredRows, size);
  matrix = arena.Take(size, size);
  factors.reserve(kGatheredRows);
}

void NormalEquations::Worker::Flush(std::span<const int64_t> columns) {
  if (factors.empty()) return;
  const Matrix<double> gathered = rows.Rows(0, std::ssize(factors)).Columns(0, std::ssize(columns));
  for (int64_t row = 0; gathered.columns < rows.columns && row < gathered.rows; ++row) {
    double* const values = rows[row];
    for (size_t index = 0; index < columns.size(); ++index) values[index] = values[columns[index]];
  }
  if (empty) std::ranges::fill(gradient, 0);
  Syrk(gathered, matrix, !empty);
  AddRows(gathered, factors.data(), gradient);
  factors.clear();
  empty = false;
}

NormalEquations::NormalEquations(const Problem& problem)
    : problem_(problem),
      size_(problem.architecture.parameter_count()),
      totals_((size_ + 1) * size_),
      packed_(problem.architecture, totals_),
      tile_rows_(std::min(kTileRows, packed_.tile_rows())) {
  for (int64_t index = 0; index < size_; ++index) {
    if (problem.signs.empty() || problem.signs[index] != Sign::kZero) columns_.push_back(index);
  }
  int threads = 1;
  for (const Term& term : problem.terms) {
    const int64_t rows = term.examples.size();
    const double work = static_cast<double>(rows * term.residuals_in_row()) *
                        static_cast<double>(size_ * size_) / 2;
    threads = std::max(
        threads, ThreadsFor(CeilDivide(rows, RowsInBlock(term)), work, problem.monitor.threads()));
  }
  // Each further thread has a matrix of its own, and the rest of the fit needs as much again.
  while (threads > 1 && !HasRoomFor(2 * (Bytes(size_) + (threads - 1) * MatrixBytes(size_)))) {
    --threads;
  }
  const double room = 1 + (kMaxBytes - Bytes(size_)) / MatrixBytes(size_);
  workers_ = ForEachWorker<Worker>(static_cast<int>(std::clamp<double>(room, 1, threads)), problem,
                                   packed_, tile_rows_);
}

void NormalEquations::AddTile(const Term& term, Tile<double>& tile, Worker& worker) const {
  const double share = 1 / static_cast<double>(term.examples.total_rows() * packed_.outputs());
  for (const ResidualBlock& block : term.blocks) {
    tile.Select(block);
    for (int64_t output = 0; output < tile.outputs(); ++output) {
      if (std::ssize(worker.factors) + tile.rows() > kGatheredRows) {
        worker.Flush(columns_);
        problem_.monitor.Check();
      }
      const Matrix<double> rows = worker.rows.Rows(std::ssize(worker.factors), tile.rows());
      const Loss loss = block.losses[output];
      tile.sweep().SeedOutput(output);
      for (int64_t row = 0; row < tile.rows(); ++row) {
        const double prediction = tile.prediction(row, output);
        const double target = tile.target(row, output);
        const double weight = share * tile.weight(row, output);
        const double root = std::sqrt(weight * loss.Curvature(prediction, target));
        tile.sweep().Seeds()[row][output] = root;
        worker.factors.push_back(root > 0 ? weight * loss.Slope(prediction, target) / root : 0);
      }
      tile.sweep().Reverse();
      tile.sweep().WriteRows(problem_.architecture, rows);
    }
  }
}

void NormalEquations::Commit(Worker& worker) {
  const Matrix<double> whole(totals_.data(), size_ + 1, size_);
  for (int64_t row = 0; row < std::ssize(columns_); ++row) {
    const double* const from = worker.matrix[row];
    double* const to = whole[columns_[row]];
    if (std::ssize(columns_) == size_) {
      AddScaled({to + row, to + size_}, 1, {from + row, from + size_});
    } else {
      for (int64_t index = row; index < std::ssize(columns_); ++index) {
        to[columns_[index]] += from[index];
      }
    }
    whole[size_][columns_[row]] += worker.gradient[row];
  }
}

// Only the upper triangle travels. It is packed against the gradient, in place.
void NormalEquations::SumOverTeam() {
  if (problem_.monitor.team().alone()) return;
  const Matrix<double> whole(totals_.data(), size_, size_);
  double* packed = whole[size_];
  for (int64_t row = size_ - 1; row >= 0; --row) {
    packed -= size_ - row;
    std::memmove(packed, whole[row] + row, (size_ - row) * sizeof(double));
  }
  problem_.monitor.Sum({packed, whole[size_ + 1]});
  for (int64_t row = 0; row < size_; ++row) {
    std::memmove(whole[row] + row, packed, (size_ - row) * sizeof(double));
    packed += size_ - row;
  }
}

void NormalEquations::AddTerm(size_t index) {
  const Term& term = problem_.terms[index];
  const int64_t rows = term.examples.size();
  const int64_t block_rows = RowsInBlock(term);
  const auto build = [&](int64_t block, int thread) {
    Worker& worker = workers_[thread];
    worker.empty = true;
    const int64_t end = std::min((block + 1) * block_rows, rows);
    for (int64_t first = block * block_rows; first < end; first += tile_rows_) {
      worker.tiles[index].Load(nullptr, first, std::min(tile_rows_, end - first));
      AddTile(term, worker.tiles[index], worker);
    }
    worker.Flush(columns_);
  };
  ParallelInOrder(CeilDivide(rows, block_rows), std::ssize(workers_), build,
                  [&](int thread) { Commit(workers_[thread]); });
}

void NormalEquations::Linearize(std::span<const double> parameters) {
  packed_.Refresh(problem_.architecture, parameters);
  std::ranges::fill(totals_, 0);
  for (size_t term = 0; term < problem_.terms.size(); ++term) AddTerm(term);
  SumOverTeam();
}

}  // namespace uat
