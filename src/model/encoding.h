// The stage before the layers that turns each of a user's inputs into one or more features.
//
//   A number    is its own feature. If it may be missing, a gap is filled with a typical value, and
//               a second feature says whether it was one.
//   An angle    is reduced to one period exactly. It gives the cosines and sines of its first
//               harmonics, or with none, the reduced angle itself.
//   A category  is an index into a table of codes, which holds a row of features for each label.
//               One-hot columns and learnt embeddings are both such tables.
//
// Features are computed in double, whatever the precision. docs/file-format.md gives the formulas.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "base/box.h"
#include "base/json.h"
#include "base/matrix.h"

namespace uat {

constexpr int64_t kMaxCategoryLabels = 4096;
constexpr int64_t kMaxHarmonics = 512;

// x - start, less a whole number of periods: from 0 to the period. With a start of 0 it is exact.
inline double Phase(double x, double start, double period) {
  const double offset = x - start;
  if (offset >= 0 && offset < period) return offset + 0.0;  // -0 becomes 0
  const double rest = std::fmod(offset, period);
  return rest < 0 ? rest + period : rest + 0.0;
}

// Reducing an angle rounds it, so an arc is widened by a few roundings to keep its own ends inside.
template <class T>
double ArcSlack(double lower, double upper, double period) {
  return 4 * std::numeric_limits<T>::epsilon() * (period + std::max(-lower, upper));
}

struct InputEncoding {
  enum Kind { kNumber, kAngle, kCategory };

  Kind kind = kNumber;
  bool missing = false;  // whether NaN means "not known"

  double fill = 0;  // of a number

  double period = 0;  // of an angle
  double start = 0;
  int64_t harmonics = 0;

  std::vector<std::string> labels{};  // of a category
  int64_t width = 0;
  // [levels, width]. A label that no fitted row had has a row of NaN.
  std::vector<double> codes{};

  // A category's labels, and then the gap if it may have one.
  int64_t levels() const { return std::ssize(labels) + (missing ? 1 : 0); }
  // The row of codes for x, or -1 if it has none.
  int64_t LevelOf(double x) const {
    if (std::isnan(x)) return missing ? std::ssize(labels) : -1;
    const bool in_range = x >= 0 && x < static_cast<double>(labels.size()) && x == std::floor(x);
    return in_range && !std::isnan(codes[static_cast<int64_t>(x) * width]) ? static_cast<int64_t>(x)
                                                                           : -1;
  }

  // Whether x has features that are numbers.
  bool Accepts(double x) const {
    if (kind == kCategory) return LevelOf(x) >= 0;
    return std::isnan(x) ? missing : kind == kNumber || std::isfinite(x);
  }

  // The features that change smoothly with x. They come first.
  int64_t smooth_features() const {
    return kind == kCategory ? 0 : std::max<int64_t>(1, 2 * harmonics);
  }
  int64_t features() const {
    return kind == kCategory ? width : smooth_features() + (missing ? 1 : 0);
  }

  template <class T>
  void Encode(double x, T* features) const noexcept;

  // The first and second derivative of a smooth feature by x, given all of this input's features.
  template <class T>
  double Slope(double x, const T* features, int64_t feature) const noexcept {
    if (harmonics == 0) return missing && std::isnan(x) ? 0 : 1;
    return feature % 2 == 0 ? -Frequency(feature) * features[feature + 1]
                            : Frequency(feature) * features[feature - 1];
  }
  template <class T>
  double Curvature(const T* features, int64_t feature) const noexcept {
    return harmonics == 0 ? 0 : -Frequency(feature) * Frequency(feature) * features[feature];
  }

  // In radians for each unit of x.
  double Frequency(int64_t feature) const {
    const int64_t harmonic = feature / 2 + 1;
    return static_cast<double>(harmonic) * (2 * std::numbers::pi / period);
  }
};

class Encoding {
 public:
  // Fails unless each input's description is whole and within the limits.
  explicit Encoding(std::vector<InputEncoding> inputs);

  int64_t inputs() const { return std::ssize(inputs_); }
  int64_t features() const { return std::ssize(sources_); }
  const InputEncoding& operator[](int64_t input) const { return inputs_[input]; }
  const std::vector<InputEncoding>& all() const { return inputs_; }

  // An input's first feature, and a feature's input.
  int64_t offset(int64_t input) const { return offsets_[input]; }
  int64_t source(int64_t feature) const { return sources_[feature]; }
  bool IsSmooth(int64_t feature) const {
    return feature - offset(source(feature)) < inputs_[source(feature)].smooth_features();
  }

  // Whether each input is one feature with a slope of 1, so that derivatives pass unchanged.
  bool one_to_one() const { return one_to_one_; }

  // For float and double. It does not allocate.
  template <class From, class To>
  void Encode(const From* x, To* features) const noexcept {
    for (int64_t input = 0; input < inputs(); ++input) {
      inputs_[input].Encode(x[input], features + offsets_[input]);
    }
  }

  // Fails with the place of the first value that is a number, but not the index of a fitted label.
  template <class T>
  void RequireLabels(std::string_view name, Matrix<const T> x) const;

  // As Box::Contains, but a gap is inside, an angle is taken in any period, and a category must be
  // one of the fitted labels.
  template <class T>
  bool Contains(const Box& domain, std::span<const T> x) const noexcept;

 private:
  std::vector<InputEncoding> inputs_;
  std::vector<int64_t> offsets_;
  std::vector<int64_t> sources_;
  bool one_to_one_ = true;
};

void RequireLabelCount(int64_t input, int64_t count);
// Fails unless the labels are distinct, non-empty text within the limits.
void RequireCategoryLabels(int64_t input, std::span<const std::string> labels);

// All but the codes, as uat_describe and the file give it; and the reverse, with no codes yet.
Json Describe(const Encoding& encoding);
std::vector<InputEncoding> ParseEncoding(const Json& description);

}  // namespace uat
