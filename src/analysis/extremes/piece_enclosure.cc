#include "analysis/extremes/piece_enclosure.h"

#include "analysis/enclosures/scaled_intervals.h"
#include "network/forward.h"

namespace uat {
namespace {

// The measured time to try a bound's points, in the multiply-adds of a large product.
constexpr double kWorkToTry = 100000;

}  // namespace

EnclosureWork PieceEnclosure::Work(const Pieces& pieces, const LeafBox& leaf) {
  const Architecture piece = PieceArchitecture(pieces, leaf.piece);
  const auto [enclose, bound] = WorkToEnclose(piece);
  return {enclose + PackingWork(piece) + BorderedBox::Work(pieces, leaf), bound + kWorkToTry};
}

PieceEnclosure::PieceEnclosure(const Pieces& pieces, const LeafBox& leaf, Sides box,
                               std::span<const BorderSide> borders)
    : pieces_(pieces),
      piece_(leaf.piece),
      box_(&pieces, pieces.tree().logarithmic_inputs, leaf, std::move(box), borders) {
  if (box_.empty()) return;
  const Network& network = network_.emplace(pieces.Piece(piece_));
  scaled_ = ScaledSides(network.input_scaling(), box_.sides());
  enclosure_ = EnclosureOf(network);
  enclosure_->Enclose(scaled_);
}

// The model's own walk decides whether the point belongs to the piece.
AttainedValue PieceEnclosure::Try(std::vector<double> point, SignedOutput output) const {
  if (pieces_.PieceAt(pieces_.Leaf(point.data())) != piece_) return {};
  const int64_t inputs = pieces_.inputs();
  std::vector<double> scaled(inputs);
  const Matrix<double> row(scaled.data(), 1, inputs);
  network_->input_scaling().Scale(Matrix(point.data(), 1, inputs), row);
  const double value =
      output.sign * Evaluator<double>(network_->packed<double>(), 1).Forward(row)[0][output.index];
  return {std::move(point), std::isfinite(value) ? value : -kUnbounded};
}

BoxBound PieceEnclosure::Bound(SignedOutput output) {
  const UpperBound bound = enclosure_->Bound(output);
  work_ += PackingWork(network_->architecture()) + enclosure_->LastWork() + kWorkToTry;
  return box_.Bound(OverBox(bound, network_->input_scaling(), box_.sides(), scaled_), bound.limit,
                    bound.blame,
                    [&](std::vector<double> point) { return Try(std::move(point), output); });
}

}  // namespace uat
