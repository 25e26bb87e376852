// A caller's arrays, borrowed.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/matrix.h"
#include "model/encoding.h"

namespace uat {

class Shape;

// A matrix of floats or doubles.
class Table {
 public:
  Table() = default;
  Table(Matrix<const double> values) : values_(values), given_(true) {}
  Table(Matrix<const float> values) : values_(values), given_(true) {}

  // Calls `visitor` with the matrix.
  decltype(auto) Visit(const auto& visitor) const { return std::visit(visitor, values_); }

  bool given() const { return given_; }
  int64_t rows() const {
    return Visit([](auto values) { return values.rows; });
  }
  int64_t columns() const {
    return Visit([](auto values) { return values.columns; });
  }
  double operator()(int64_t row, int64_t column) const {
    return Visit([&](auto values) -> double { return values[row][column]; });
  }

 private:
  std::variant<Matrix<const double>, Matrix<const float>> values_;
  bool given_ = false;
};

struct Observations {
  Table inputs;
  Table targets;
  Table weights;    // optional: one column
  Table jacobians;  // optional: [outputs, the caller's inputs] in each row

  Table groups{};           // optional: one column, in which equal numbers are held out together
  double slope_weight = 1;  // of each of the jacobians' entries, beside a target

  Matrix<const double> emphasis{};  // optional: a further weight for each target

  bool has_gaps = false;  // whether any value may be NaN, which means "not known"

  bool only_categories = false;  // whether every input is a category

  // If `inputs` holds features, as it does with an encoding, `unencoded` holds the caller's inputs.
  const Encoding* encoding = nullptr;
  Table unencoded{};
  // Optional: flags the rows that must not be held out, as nothing else could teach their labels.
  std::span<const uint8_t> irreplaceable{};
  // Optional: the shape, in the caller's inputs, that every Trial on these rows keeps.
  std::shared_ptr<const Shape> shape{};

  double Weight(int64_t row) const { return weights.given() ? weights(row, 0) : 1; }
  // Whether the row has weight, and a target or a slope that is known.
  bool Counts(int64_t row) const;

  const Table& callers_inputs() const { return unencoded.given() ? unencoded : inputs; }
  // The caller's input that a column of `inputs` comes from.
  int64_t Source(int64_t column) const {
    return encoding != nullptr ? encoding->source(column) : column;
  }
  // Whether a column of `inputs` varies smoothly with its source, unlike a code or a gap's flag.
  bool IsSmooth(int64_t column) const { return encoding == nullptr || encoding->IsSmooth(column); }
  // Whether it is one of the caller's numbers, and not a flag or part of a category or an angle.
  bool IsPlainNumber(int64_t column) const {
    return encoding == nullptr || (encoding->IsSmooth(column) &&
                                   (*encoding)[Source(column)].kind == InputEncoding::kNumber);
  }
  // Whether this column stands for its source's supplied slopes, as an angle's first feature does.
  bool HasSlopes(int64_t column) const {
    return jacobians.given() &&
           (encoding == nullptr ||
            (encoding->IsSmooth(column) && column == encoding->offset(Source(column))));
  }
};

// Where NaN may stand. Each list is empty, or has a flag for each column.
struct AllowedGaps {
  std::vector<int64_t> inputs{};
  std::vector<int64_t> targets{};
};

struct Data {
  Observations training;
  Observations validation;  // optional
  // The labels of each input that is a category. Its column holds indices into them.
  std::map<int64_t, std::vector<std::string>> labels{};

  // The table of this name, as uat_data_set takes it.
  Table& Named(std::string_view name);

  // Fails unless there are inputs and targets, with no more columns than the limit.
  void CheckColumns() const;
  // Also fails unless the shapes agree and every value is finite or an allowed gap, with no weight
  // negative. A slope may also be NaN along a category, or an input that may have gaps.
  void Check(const AllowedGaps& gaps = {}) const;
};

}  // namespace uat
