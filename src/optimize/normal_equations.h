// The Gauss-Newton model of a problem's loss, built from tiles of rows. The Jacobian is never held
// whole.
#pragma once

#include <span>
#include <vector>

#include "optimize/tile.h"

namespace uat {

class NormalEquations {
 public:
  explicit NormalEquations(const Problem& problem);
  NormalEquations(const NormalEquations&) = delete;
  NormalEquations& operator=(const NormalEquations&) = delete;

  // The least memory for this many parameters: the matrix, its factor, and one thread's share.
  static double Bytes(int64_t parameters);
  static constexpr double kMaxBytes = 1 << 30;

  void Linearize(std::span<const double> parameters);

  // The upper triangle of Jᵀ·C·J, where C holds the weighted curvatures of the mean loss. The
  // Jacobian has zeros for the parameters that must be 0, which cost no products.
  Matrix<const double> matrix() const { return {totals_.data(), size_, size_}; }
  std::span<const double> gradient() const { return std::span(totals_).last(size_); }

 private:
  struct Worker {
    Worker(const Problem& problem, const Packed<double>& packed, int64_t tile_rows);
    // Adds the rows gathered so far to this thread's share, which has only these columns.
    void Flush(std::span<const int64_t> columns);

    std::vector<Tile<double>> tiles;  // one for each term
    Arena<double> arena;
    Matrix<double> rows;          // of the Jacobian, times the root of their curvature
    std::vector<double> factors;  // so that rowsᵀ·factors is the gradient
    Matrix<double> matrix;
    std::vector<double> gradient;
    bool empty = true;
  };

  void AddTerm(size_t index);
  void AddTile(const Term& term, Tile<double>& tile, Worker& worker) const;
  void Commit(Worker& worker);
  void SumOverTeam();

  const Problem& problem_;
  int64_t size_;
  std::vector<int64_t> columns_;  // the parameters that can change
  std::vector<double> totals_;    // the matrix, then the gradient
  Packed<double> packed_;
  int64_t tile_rows_;
  std::vector<Worker> workers_;
};

}  // namespace uat
