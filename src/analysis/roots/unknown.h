// One unknown of a system of equations: where it may lie, and how it moves.
//
// Steps are taken in the logarithm of an input that the model reads as one, since the model is
// nearer to linear there. Points are always in the user's units.
#pragma once

#include <cstdint>

#include "model/model.h"

namespace uat {

class Unknown {
 public:
  // A scan reaches either end from any start in this many stops.
  static constexpr int kStops = 64;

  // A start that is not finite stands for the middle of the domain. An angle's side of the domain
  // is moved by whole periods to where the start is. With `as_float`, every point is a float.
  Unknown(const Model& model, int64_t input, double start, bool as_float);

  double start() const { return start_; }
  double lower() const { return lower_; }
  double upper() const { return upper_; }

  // A long step: across the domain, or as far as the start is from zero if that is unbounded.
  double scale() const { return scale_; }
  // A step near x that is too short for a model to bend over, but spans many doubles.
  double ShortStep(double x) const;

  // How fast x changes with a step.
  double Rate(double x) const { return logarithmic_ ? x : 1; }
  // These four give points of the domain.
  double Moved(double x, double step) const;
  double Between(double left, double right, double share) const;
  // The stops of a scan away from the start, for a direction of 1 or -1. They are even if the
  // domain is bounded, and else ever wider apart.
  double Stop(int stop, double direction) const;
  // The point this share of the way across the domain, or across a few scales if that is unbounded.
  double Across(double share) const;

 private:
  double Kept(double x) const;
  void MoveArc(double period, double start);

  bool logarithmic_;
  bool as_float_;
  double lower_;
  double upper_;
  bool has_lower_;
  bool has_upper_;
  double start_;
  double scale_;
};

}  // namespace uat
