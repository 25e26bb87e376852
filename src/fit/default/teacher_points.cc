#include "fit/default/teacher_points.h"

#include <algorithm>
#include <array>

#include "network/forward.h"

namespace uat {
namespace {

// A point moves at most this part of the way to another row, and mostly much less. Going further
// spends a copy's units on places that have no rows (california); staying closer leaves gaps
// between the rows of a small table (concrete).
constexpr double kFurthestMove = 0.25;
constexpr double kSwappedShare = 0.1;

template <class Stored, class T>
void GatherStored(const std::vector<Stored>& stored, std::span<const int64_t> positions,
                  Matrix<T> rows) {
  for (int64_t row = 0; row < rows.rows; ++row) {
    std::copy_n(&stored[positions[row] * rows.columns], rows.columns, rows[row]);
  }
}

}  // namespace

TeacherPoints::TeacherPoints(const Trainer& trainer, const std::vector<Trial>& members,
                             int64_t count, Use use, uint64_t seed) {
  const Samples& samples = members.front().samples;
  size_ = CeilDivide(count * samples.size(), samples.total_rows());
  total_rows_ = std::llround(samples.team().Total(static_cast<double>(size_)));
  inputs_.resize(size_ * samples.inputs());
  targets_.resize(size_ * samples.outputs());
  weights_.resize(size_ * samples.outputs());
  Random random(Random::Mix(seed) + samples.team().rank());
  Place(samples, use, random);
  Label(trainer, members);
}

// The features of one input are swapped together, and those of a category or a gap do not move.
void TeacherPoints::Place(const Samples& samples, Use use, Random& random) {
  const Observations& data = samples.observations();
  const std::vector<int64_t>& columns = samples.columns();
  std::vector<float> storage(3 * samples.inputs());
  const Matrix rows(storage.data(), 3, samples.inputs());
  std::vector<double> unused(samples.outputs());
  const Permutation order(samples.size(), random);
  for (int64_t point = 0; point < size_; ++point) {
    const std::array positions = {order(point % samples.size()), random.Below(samples.size()),
                                  random.Below(samples.size())};
    samples.GatherInputs(positions, rows);
    samples.GatherTargets(positions, kValues, {unused.data(), 1, samples.outputs()},
                          {&weights_[point * samples.outputs()], 1, samples.outputs()});
    const bool stays = use == kTraining && point < samples.size();
    const auto move = static_cast<float>(stays ? 0 : kFurthestMove * std::pow(random.Uniform(), 2));
    bool swapped = false;
    for (int64_t index = 0; index < rows.columns; ++index) {
      if (index == 0 || data.Source(columns[index]) != data.Source(columns[index - 1])) {
        swapped = use == kTraining && !stays && random.Uniform() < kSwappedShare;
      }
      const bool moves = data.IsSmooth(columns[index]);
      inputs_[point * rows.columns + index] =
          swapped ? rows[2][index] : std::lerp(rows[0][index], rows[1][index], moves ? move : 0);
    }
  }
}

void TeacherPoints::Label(const Trainer& trainer, const std::vector<Trial>& members) {
  const Samples& samples = members.front().samples;
  const Matrix<const float> x(inputs_.data(), size_, samples.inputs());
  for (const Trial& member : members) {
    trainer.monitor().Check();
    const Network network = member.network(trainer.monitor().threads());
    const std::vector<float> predictions = Predictions<float>(network, x);
    for (size_t at = 0; at < targets_.size(); ++at) {
      targets_[at] += predictions[at] / static_cast<double>(members.size());
    }
  }
  if (!samples.coordinates().counts) return;
  for (double& target : targets_) target = std::exp(target);
}

void TeacherPoints::GatherInputs(std::span<const int64_t> positions, Matrix<float> inputs) const {
  GatherStored(inputs_, positions, inputs);
}

void TeacherPoints::GatherInputs(std::span<const int64_t> positions, Matrix<double> inputs) const {
  GatherStored(inputs_, positions, inputs);
}

void TeacherPoints::GatherTargets(std::span<const int64_t> positions, int64_t /*channel*/,
                                  Matrix<double> targets, Matrix<double> weights) const {
  GatherStored(targets_, positions, targets);
  GatherStored(weights_, positions, weights);
}

}  // namespace uat
