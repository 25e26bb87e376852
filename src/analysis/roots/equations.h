// One row's equations, model(x) = target, as the searches for a root see them.
//
// Every evaluation passes through here, and the nearest point is kept. Only this class says that a
// row is solved, and only from the outputs at that point, so a search that goes astray can miss a
// root but cannot report a false one. A point is a solution if each output misses its target by no
// more than one of these:
//
//   Rounding    of the target, and of the unknowns as it reaches the output.
//   Noise       the model's own rounding, which large weights that cancel make far larger. It is
//               measured beside the point, as by Moré and Wild (2011).
//   Tolerance   the caller's, if there is one.
//   Steps       without a tolerance, an approximation's measured error, if the target falls within
//               one of the small steps between its pieces. Those are errors too, and are no larger.
//
// With one unknown and no pieces, so is a point whose small miss changes sign at the next number.
//
// This uses nothing but a model's one-row calls, and allocates only from the given memory.
#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "analysis/roots/system.h"
#include "analysis/roots/unknown.h"

namespace uat {

// Gives y[outputs] and jacobian[outputs, inputs] for one row.
using RowJacobian = void (*)(const Model& model, const double* x, double* y, double* jacobian);

using Numbers = std::pmr::vector<double>;

// The unknowns, with what the model gives there. Each output is in units of its own scaling, after
// any logarithm, so that their squares can be added.
struct Iterate {
  Iterate(int64_t count, std::pmr::memory_resource* memory)
      : x(count, memory), values(count, memory), slopes(count * count, memory) {}
  Iterate(const Iterate&) = delete;  // which would leave the given memory
  Iterate& operator=(const Iterate&) = default;
  ~Iterate() = default;

  Numbers x;
  Numbers values;
  Numbers slopes;  // [outputs, unknowns], along the unknowns' steps
  bool has_value = false;
};

class Equations {
 public:
  Equations(const Model& model, System system, RowJacobian jacobian,
            std::pmr::memory_resource* memory);

  // Starts a row. Returns false if a target is not finite, so that there is nothing to search for.
  template <class T>
  bool Pose(const T* target, const T* start);
  // Writes the start with the nearest unknowns, or NaN if no point had a value. Returns whether
  // that is a solution in the model's domain.
  template <class T>
  bool Answer(T* x) const;

  int64_t count() const { return std::ssize(system_.unknowns); }
  const Unknown& unknown(int64_t index) const { return unknowns_[index]; }
  const Iterate& nearest() const { return nearest_; }
  bool solved() const { return solved_; }

  // Fills in the rest from the point's x.
  void Evaluate(Iterate& point);
  // Tests the nearest point against noise and steps, which takes a few evaluations. A search calls
  // this when it stalls.
  void Settle();
  // The same for one unknown, whose residual changes sign between these neighbouring numbers.
  void SettleAtJump(double nearer, double further);

  double Residual(const Iterate& point, int64_t index) const {
    return point.values[index] - equations_[index].value;
  }
  // How far the sum of the squared residuals falls. It is precise even for a distant target.
  double Gain(const Iterate& from, const Iterate& to) const;
  // Sets `to.x` to the end of Newton's step, kept in the domain. Returns false if there is none.
  bool NewtonStep(const Iterate& from, Iterate& to);

 private:
  // One output with its target.
  struct Equation {
    int64_t output;
    double target;
    double tolerance;
    bool logarithmic;
    double weight;
    double value;  // the target, as an Iterate's values are
  };

  // One output along a walk of short steps.
  struct Noise {
    double needed;  // to explain the miss, or 0 if that is allowed anyway
    double value;
    double rise;  // over one step, by the slopes
    // The two largest surprises so far.
    double largest;
    double second;

    void StepTo(double next_value, double next_rise);
  };

  static double SizeOf(const Equation& equation);
  double MostRounding(const Equation& equation) const;
  void Compute(std::span<const double> unknowns);
  void Read(Iterate& point) const;
  // These are about the point that was last computed.
  double Slope(int64_t equation, int64_t unknown) const;
  double Miss(int64_t equation) const;
  int32_t Piece() const;
  double Allowed(int64_t index) const;
  bool MeetsTargets(FunctionRef<double(int64_t equation)> allowance) const;
  bool IsWithinNoise();
  bool AllowsSteps() const;
  bool IsStep(std::span<const double> nearer, std::span<const double> further);

  const Model& model_;
  System system_;
  RowJacobian compute_;
  // These two depend on the caller's precision.
  double epsilon_ = 0;
  double most_rounding_ = 0;

  std::pmr::vector<Equation> equations_;
  std::pmr::vector<Unknown> unknowns_;
  Numbers x_;
  Numbers y_;
  Numbers jacobian_;

  Iterate nearest_;
  double largest_residual_ = 0;  // of the first output
  bool solved_ = false;
  bool settled_ = false;

  // Room for the steps and the tests.
  Iterate probe_;
  Numbers matrix_;
  Numbers step_;
  std::pmr::vector<Noise> noise_;
};

}  // namespace uat
