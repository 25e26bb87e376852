// Bounds on a sum of sines over one box, by its Taylor polynomial about the middle.
//
// A least-squares fit has large weights that cancel. Linear relaxation encloses each unit alone, so
// its excess is the sum of those weights' sizes times the square of the box's size. Here the units'
// polynomials are added up first, and only their remainders are bounded alone: a Taylor model
// (Makino and Berz, 2003). The excess is then that of the function's own curvature, plus the sum of
// the weights' sizes times a high power of the box's size.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "analysis/enclosures/enclosure.h"

namespace uat {

class TaylorEnclosure final : public Enclosure {
 public:
  // One layer of sines and one or two linear ones, small enough for the polynomial's many terms.
  static bool Suits(const Architecture& architecture);
  static EnclosureWork Work(const Architecture& architecture);

  explicit TaylorEnclosure(const Network& network);

  void Enclose(const Sides& box) override;
  UpperBound Bound(SignedOutput output) override { return Bound(output, std::nullopt); }
  // With an input, this bounds the output's slope along it, which is a sum of sines too.
  UpperBound Bound(SignedOutput output, std::optional<int64_t> along);
  double LastWork() const override;

 private:
  // With more, too few degrees would fit in the terms that are allowed.
  static constexpr int64_t kMostInputs = 10;

  // The powers of the box's coordinates t, which each run from -1 to 1.
  using Monomial = std::array<int, kMostInputs>;

  // A unit is sin(angle + steps·t) over the box.
  struct Wave {
    double sine;    // of the angle
    double cosine;  // of the angle
    double reach;   // Σ|steps|
    double error;   // what rounding the argument, here and in the network, may do to the value
  };

  // One output is within `rounding` of bias + weights·sines, or its slope of weights·cosines.
  struct Sum {
    std::vector<double> weights;
    double bias = 0;
    double amplitude = 0;  // Σ|weight|
    double rounding = 0;   // infinite if the network's sums may overflow
  };

  // One output is within `rounding` of middle + rises·t + rest.
  struct Expansion {
    int64_t output = -1;
    std::optional<int64_t> input;
    int degree = 0;
    double middle = 0;
    std::vector<double> rises;
    Interval rest;
    double rounding = 0;
    std::vector<double> blame;
  };

  int64_t units() const { return std::ssize(waves_); }
  bool Expands(int64_t unit) const { return waves_[unit].reach <= most_reach_; }
  double RoundingShare() const;
  Sum SumFor(int64_t output) const;
  Sum SlopeOf(Sum sum, int64_t input) const;
  double Derivative(int64_t unit, int degree) const;
  void Expand(int64_t output, std::optional<int64_t> input);
  void StartExpansion(int64_t output, std::optional<int64_t> input);
  std::span<double> Powers(int64_t input, int power);
  void AddDegree(int degree);
  void AddTerms(Monomial monomial, int64_t input, int left, std::span<const double> product);
  void AddTerm(const Monomial& monomial, double coefficient);
  double NextRemainders(int degree);
  void AddRemainders();

  const Packed<double>& packed_;
  int most_degree_;
  // A unit that reaches further has a remainder above 1, so it is simply taken to be in [-1, 1].
  double most_reach_;

  // These describe the box that was last enclosed.
  std::vector<double> radii_;
  std::vector<double> powers_;  // [power from 1, inputs, units]: step^power / power!
  std::vector<Wave> waves_;
  bool overflows_ = false;

  // Of the output that was last expanded over it, and of the degree that was last added.
  Sum sum_;
  Expansion expansion_;
  std::vector<double> products_;    // [inputs, units]: a term before each input's factor
  std::vector<double> remainders_;  // [units]
};

}  // namespace uat
