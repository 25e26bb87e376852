// What a network reads: the inputs, with the harmonics of some angles in their place (angles.h).
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "approximate/angles/angles.h"
#include "approximate/point_set.h"
#include "base/random.h"
#include "fit/samples.h"

namespace uat {

class Features {
 public:
  // The inputs themselves.
  Features() = default;
  // The first harmonic of each of these angles.
  Features(const Angles& angles, std::span<const int64_t> inputs);
  // Those of a model that is unwrapped.
  explicit Features(const Model& model);
  Features WithHarmonics(int64_t harmonics) const;

  bool has_harmonics() const { return encoding_.has_value(); }
  // Of each input that has harmonics, and 0 for the others.
  std::vector<double> Periods() const;
  // How many more features there are than inputs.
  int64_t extra() const { return encoding_ ? encoding_->features() - encoding_->inputs() : 0; }

  // The features of these inputs, and all harmonics.
  std::vector<int64_t> ColumnsOf(std::vector<int64_t> inputs) const;
  // The input that each of these features comes from.
  std::vector<int64_t> SourcesOf(std::vector<int64_t> columns) const;
  // The same with a scaling for each feature. Harmonics need none.
  Coordinates Scaled(Coordinates coordinates) const;
  // The table with features for inputs. It lasts as long as `storage` and this.
  Observations Encode(Observations table, std::vector<double>& storage) const;
  Model Attach(Network network) const;

  // A circle has no ends for errors to gather at. So this spreads a design evenly along each angle
  // that has harmonics.
  void SpreadEvenly(const Box& box, std::vector<Point>& design, Random& random) const;

 private:
  std::optional<Encoding> encoding_;
};

}  // namespace uat
