// Many rows of a model of pieces. In each block of rows, those that share a basis go through its
// layers together, in tiles as for a plain network. Each row then takes dot products with its own
// piece's weights. The blocks are the same on any number of threads, and so are the bits.
#include <array>
#include <limits>
#include <utility>

#include "model/pieces.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// Enough rows to fill a tile for each of several bases, and few enough to stay in cache.
constexpr int64_t kBlockRows = 1024;
// A tile has as many rows as keep about this many values in the first-level cache, in whole blocks
// of the GEMM kernels' six rows and the activation's four.
constexpr int64_t kTileBytes = 24 << 10;
constexpr int64_t kTileStep = 12;
constexpr int64_t kMostPieceTileRows = 96;

// One thread's memory.
template <class T>
class BlockEvaluator {
 public:
  BlockEvaluator(const Pieces& pieces, int64_t rows)
      : pieces_(pieces),
        packed_(pieces.packed<T>()),
        piece_of_(rows),
        next_(rows),
        first_(packed_.basis_count(), kNoRow) {
    const int64_t tile = std::min(rows, kMostPieceTileRows);
    arena_ = Arena<T>(
        Arena<T>::SizeOf(tile, pieces.inputs()) + Arena<T>::SizeOf(2 * tile, packed_.max_units()) +
        Arena<T>::SizeOf(tile, packed_.width()) + Arena<T>::SizeOf(tile, pieces.outputs()));
    inputs_ = arena_.Take(tile, pieces.inputs());
    for (T*& buffer : buffers_) buffer = arena_.Take(tile, packed_.max_units()).data;
    combinations_ = arena_.Take(tile, packed_.width());
    mixed_ = arena_.Take(tile, pieces.outputs());
  }

  void Apply(Matrix<const T> x, Matrix<T> y) {
    GroupByBasis(x);
    for (int64_t row = 0; row < x.rows; ++row) {
      if (piece_of_[row] < 0) {
        std::ranges::fill(y.Row(row), std::numeric_limits<T>::quiet_NaN());
      } else if (const int32_t basis = packed_.BasisOf(piece_of_[row]); first_[basis] != kNoRow) {
        ApplyGroup(basis, x, y);
      }
    }
  }

 private:
  static constexpr int32_t kNoRow = -1;

  void GroupByBasis(Matrix<const T> x) {
    pieces_.Leaves(x, std::span(piece_of_));
    for (auto row = static_cast<int32_t>(x.rows - 1); row >= 0; --row) {
      const int32_t piece = piece_of_[row] = pieces_.PieceAt(piece_of_[row]);
      if (piece >= 0) next_[row] = std::exchange(first_[packed_.BasisOf(piece)], row);
    }
  }

  // Empties the basis's list of rows.
  void ApplyGroup(int32_t index, Matrix<const T> x, Matrix<T> y) {
    const Packed<T>& basis = packed_.Basis(index);
    const int64_t row_bytes = PaddedStride<T>(basis[basis.depth() - 1].inputs()) * sizeof(T);
    // A deep basis spends its time in GEMM, which wants long tiles.
    const int64_t most = basis.depth() > 2
                             ? kMostPieceTileRows
                             : std::clamp(kTileBytes / row_bytes / kTileStep * kTileStep, kTileStep,
                                          kMostPieceTileRows);
    std::array<int32_t, kMostPieceTileRows> rows;
    int32_t& row = first_[index];
    while (row != kNoRow) {
      int64_t count = 0;
      for (; count < most && row != kNoRow; row = next_[row]) rows[count++] = row;
      ApplyTile(basis, std::span(rows).first(count), x, y);
    }
  }

  void ApplyTile(const Packed<T>& basis, std::span<const int32_t> rows, Matrix<const T> x,
                 Matrix<T> y) const {
    const int64_t count = std::ssize(rows);
    const int64_t stride = packed_.LastLayer(piece_of_[rows[0]]).transposed.stride;
    std::array<const T*, kMostPieceTileRows> weights;
    for (int64_t at = 0; at < count; ++at) {
      const int32_t piece = piece_of_[rows[at]];
      packed_.InputScaling(piece).ScaleRow(x[rows[at]], inputs_[at]);
      weights[at] = packed_.LastLayer(piece).transposed.data;
#if defined(__GNUC__)
      __builtin_prefetch(weights[at]);  // many pieces do not fit the cache
#endif
    }
    Matrix<T> tile = inputs_.Rows(0, count);
    for (int64_t layer = 0; layer + 1 < basis.depth(); ++layer) {
      const int64_t units = basis[layer].outputs();
      const Matrix<T> next(buffers_[layer % 2], count, units, PaddedStride<T>(units));
      basis.Forward(layer, std::exchange(tile, next), next);
    }
    Simd<T>().row_dots(tile, weights.data(), stride, combinations_.Rows(0, count));
    tile = combinations_.Rows(0, count);
    if (packed_.mixing() != nullptr) {
      const Matrix<T> mixed = mixed_.Rows(0, count);
      packed_.mixing()->Forward(0, std::exchange(tile, mixed), mixed);
    }
    for (int64_t output = 0; output < y.columns; ++output) {
      const Scaling::Column column = pieces_.output_scaling()[output];
      for (int64_t at = 0; at < count; ++at) {
        y[rows[at]][output] = static_cast<T>(column.Unscaled(tile[at][output]));
      }
    }
  }

  const Pieces& pieces_;
  const PackedPieces<T>& packed_;
  std::vector<int32_t> piece_of_;  // for each row of the block
  // Linked lists: the next row of the same basis for each row, and the first for each basis.
  std::vector<int32_t> next_;
  std::vector<int32_t> first_;
  Arena<T> arena_;
  Matrix<T> inputs_;
  std::array<T*, 2> buffers_{};
  Matrix<T> combinations_;
  Matrix<T> mixed_;
};

}  // namespace

template <class T>
void Forward(const Pieces& pieces, ConstMatrix<T> x, Matrix<T> y) {
  const int64_t blocks = CeilDivide(x.rows, kBlockRows);
  const double work = pieces.packed<T>().row_work() * static_cast<double>(x.rows);
  const int threads = ThreadsFor(blocks, work, pieces.settings().threads);
  auto workers = ForEachWorker<BlockEvaluator<T>>(threads, pieces, std::min(kBlockRows, x.rows));
  ParallelFor(blocks, threads, [&](int64_t block, int worker) {
    workers[worker].Apply(x.Rows(block * kBlockRows, kBlockRows),
                          y.Rows(block * kBlockRows, kBlockRows));
  });
}

template void Forward(const Pieces&, ConstMatrix<float>, Matrix<float>);
template void Forward(const Pieces&, ConstMatrix<double>, Matrix<double>);

}  // namespace uat
