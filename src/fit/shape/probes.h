// Measures of a model at some of a table's rows, and on lines through them. Each is a root mean
// square over the team, for each output and in its units.
#pragma once

#include <span>
#include <vector>

#include "fit/samples.h"
#include "model/model.h"

namespace uat {

class Probes {
 public:
  // The samples are in the caller's columns.
  explicit Probes(const Samples& samples);

  // About how far the model is from the nearest function that has the shape, and so about the error
  // that the shape would force on it. `direction` is 1 for increasing, and -1 for decreasing.
  std::vector<double> DistanceFromMonotone(const Model& model, int64_t input,
                                           double direction) const;
  std::vector<double> DistanceFromConvex(const Model& model, std::span<const int64_t> inputs) const;

  // What the errors in any supplied slopes add up to over a short way.
  std::vector<double> SlopeErrors(const Model& model) const;

 private:
  // Given rising places on a line and one output's values there, returns a mean square.
  using LineMeasure = FunctionRef<double(std::span<const double>, std::span<const double>)>;

  struct Line {
    std::vector<double> places;  // rising
    std::vector<double> points;  // a row of inputs for each place
  };

  Matrix<const double> x() const { return {rows_.data(), samples_.size(), samples_.inputs()}; }
  double Difference(int64_t row, int64_t partner, int64_t input) const;
  Line LineThrough(int64_t row, int64_t partner, std::span<const int64_t> inputs,
                   const Box& domain) const;
  std::vector<double> OnLines(const Model& model, std::span<const int64_t> inputs,
                              LineMeasure measure) const;
  std::vector<double> RootMeans(std::vector<double> sums) const;

  Samples samples_;
  std::vector<double> rows_;
  std::vector<int64_t> shuffled_;
};

}  // namespace uat
