// A model's errors on samples, in the user's units.
#pragma once

#include <vector>

#include "fit/samples.h"
#include "model/model.h"

namespace uat {

struct Prediction {
  int64_t row;  // the caller's, on this rank
  double value;
};

// Means use the rows' weights. Each list has an entry for each output, which is NaN if none of
// its targets was known.
struct ErrorSummary {
  int64_t rows = 0;
  std::vector<double> rmse;
  std::vector<double> mean_absolute;
  std::vector<double> largest;
  // The fewest rows that make up two thirds of the squared error, with each output at its scale.
  int64_t dominant_rows = 0;
  std::vector<double> mean_target_size{};
  double largest_target = 0;  // in absolute value, of all outputs
  // For each output, this rank's share of a few thousand of the rows that were measured.
  std::vector<std::vector<Prediction>> predictions{};
};

// Adds up the errors of one network, or of several on different rows.
class Errors {
 public:
  // The coordinates only say how large each output is.
  explicit Errors(const Coordinates& coordinates);

  // A network reads the samples' features, and a model the caller's inputs.
  void Add(const Network& network, const Samples& samples);
  void Add(const Model& model, const Samples& samples);
  // Sums over the team.
  ErrorSummary Summary(const Team& team) &&;

 private:
  void AddRows(const Samples& samples, int64_t first, std::span<const double> predictions);

  std::vector<double> units_;  // near each output's size, so that no square overflows
  std::vector<double> squares_;
  std::vector<double> sizes_;
  std::vector<double> largest_;
  std::vector<double> weights_;
  std::vector<double> target_sizes_;
  std::vector<std::vector<Prediction>> predictions_;
  // For each power of two, the rows whose squared error has that size, and then the errors' sum.
  std::vector<double> histogram_;
  double largest_target_ = 0;
  int64_t rows_ = 0;
};

// The errors of one model. The samples' coordinates only say how large each output is.
ErrorSummary MeasureErrors(const Model& model, const Samples& samples);

// The largest difference between computing these rows in float and in double.
double FloatError(const Model& model, Matrix<const double> x);
// The same over the whole team, on a subset of the samples if they are very many.
double FloatError(const Model& model, const Samples& samples);

}  // namespace uat
