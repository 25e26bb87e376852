// Inputs that repeat, and the two ways in which a model can read one.
//
// Wrapped    Every strategy can take an angle for a plain number on the box, cut to its first
//            period. The finished model then wraps its input into that period. On an arc this costs
//            nothing. On a whole period it leaves a seam where the two ends meet.
// Harmonics  A network that reads the cosine and the sine has no seam (features.h). That suits a
//            whole period if the function is smooth across the wrap, which repetition.h finds out.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/model.h"

namespace uat {

class Angles {
 public:
  // `periods` has no entry, one for all inputs, or one for each, with 0 for no period.
  Angles(Box box, std::span<const double> periods);

  // As the caller gave it.
  const Box& box() const { return box_; }
  double period(int64_t input) const { return periods_[input]; }
  bool any() const { return std::ranges::max(periods_) > 0; }
  // The angles whose side is a whole period or more.
  const std::vector<int64_t>& whole() const { return whole_; }
  // Whether any side is longer than that.
  bool has_later_periods() const;

  // With each side of a whole period or more cut just short of its first period's end. The end
  // itself belongs to the next period, which matters where a function or a label jumps at the wrap.
  Box FirstPeriod(Box box) const;
  // How many periods can be added to x within the box.
  int64_t TurnsLeft(int64_t input, double x) const;
  // Whether no angle wraps between the two points.
  bool InOnePeriod(std::span<const double> one, std::span<const double> other) const;
  // Those of the option log_inputs. A single flag passes over the angles.
  Scaling NamedLogarithms(std::span<const int64_t> flags) const;

  // The model for the caller, which wraps each angle that it reads as a number.
  Model Wrapped(Model model) const;
  // The reverse, with the names and notes. Only harmonics remain of the encoding.
  Model Unwrapped(Model model) const;
  // The inputs along which a model has a seam at the wrap.
  std::vector<int64_t> WrapSeams(const Model& model) const;

 private:
  InputEncoding Wrapping(int64_t input) const;

  Box box_;
  std::vector<double> periods_;
  std::vector<int64_t> whole_;
};

// Of each input, with 0 for a number. Fails for a model with a category or a gap.
std::vector<double> PeriodsOfStart(const Model& start);

}  // namespace uat
