// Whether a row is near the rows that a model was fitted to.
//
// A row is turned into coordinates, in which the fitted rows span 0 to 1. It is supported if
//
//   1. no coordinate is more than kMostOvershoot outside that span;
//   2. it lies in every slab, which bounds a direction in which the rows hardly vary;
//   3. it is within the reach of one of the boxes that cover the rows; and
//   4. each table of combinations holds its labels.
//
// docs/file-format.md gives the formulas.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/limits.h"
#include "model/box_cover.h"
#include "model/model.h"

namespace uat {

constexpr int64_t kMaxSupportCoordinates = kMaxStackWidth;
constexpr int64_t kMaxSupportBoxes = 256;
constexpr int64_t kMaxSlabs = 8;
constexpr int64_t kMaxCombinations = int64_t{1} << 16;  // that one table's labels could form

// With many inputs the reach is long, as rows are far apart. It must not all go to extrapolating.
constexpr float kMostOvershoot = 0.1F;

struct SupportCoordinate {
  enum Kind { kNumber, kLogarithm, kAngle, kLabel };

  int64_t input;
  Kind kind;
  bool has_gaps = false;  // whether NaN is supported; it then matches any value
  int64_t level = 0;      // a label's value is 1 at this level of its category, and else 0
  double start = 0;       // an angle's value is its phase from here
  double shift = 0;
  double inverse_scale = 1;

  // From -1 to 2, or NaN. The encoding must accept x.
  float At(const Encoding* encoding, double x) const noexcept {
    if (kind == kLogarithm) x = std::log(std::max(x, 0.0));
    if (kind == kAngle) x = Phase(x, start, (*encoding)[input].period);
    if (kind == kLabel) x = (*encoding)[input].LevelOf(x) == level ? 1 : 0;
    return static_cast<float>(std::clamp((x - shift) * inverse_scale, -1.0, 2.0));
  }
};

// The points u for which lower <= direction·u <= upper.
struct Slab {
  std::vector<double> direction;
  double lower;
  double upper;

  // NaN if the point has a gap, which counts as inside.
  double Along(const float* point) const noexcept {
    double sum = 0;
    for (size_t index = 0; index < direction.size(); ++index)
      sum += direction[index] * point[index];
    return sum;
  }
};

// The combinations of some categories' levels that the fitted rows had.
struct LabelCombinations {
  std::vector<int64_t> inputs;
  std::vector<int32_t> keys{};  // rising

  // The levels as the digits of one number, the first input's being the highest.
  int32_t KeyOf(const Encoding& encoding, const auto& value_of_input) const noexcept {
    int64_t key = 0;
    for (const int64_t input : inputs) {
      key = key * encoding[input].levels() + encoding[input].LevelOf(value_of_input(input));
    }
    return static_cast<int32_t>(key);
  }
  // The number of possible keys, or any number above kMaxCombinations if there are more.
  int64_t Possible(const Encoding& encoding) const;
};

class Support {
 public:
  struct Parts {
    std::vector<SupportCoordinate> coordinates;
    std::vector<Slab> slabs;
    std::vector<Box> boxes;
    double reach;
    std::vector<LabelCombinations> combinations;
  };

  // Fails unless the parts are whole, within the limits, and suit the model's inputs.
  Support(Parts parts, const Model& model);

  const Parts& parts() const { return parts_; }
  float squared_reach() const { return static_cast<float>(parts_.reach * parts_.reach); }

  // For float and double, with the model's encoding or null. It does not allocate.
  template <class T>
  bool Contains(const Encoding* encoding, std::span<const T> x) const noexcept;
  // The second and third tests alone.
  bool IsNear(const float* point) const noexcept;

 private:
  Parts parts_;
  BoxCover cover_;
};

// Fails with kUnsupported, and the reason, unless the model has support or is an approximation.
void RequireSupport(const Model& model);

// 1 for each row that is supported, and else 0. An approximation is supported in its domain. It
// fails as RequireSupport does, and otherwise does not allocate.
template <class T>
void InSupport(const Model& model, Matrix<const T> x, std::span<int32_t> inside);

}  // namespace uat
