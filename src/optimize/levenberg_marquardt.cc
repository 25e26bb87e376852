// Levenberg-Marquardt with geodesic acceleration (Transtrum and Sethna, 2012), and a weight penalty
// that can follow the evidence rule (MacKay, 1992).
//
// Near an exact fit the loss is a narrow, curved valley, and a step's length is limited by how well
// it follows the curve. Geodesic acceleration corrects it once. A chord step goes on correcting it
// with the same factorisation, which costs far more than all the corrections together.
#include <algorithm>
#include <deque>
#include <optional>

#include "base/vectors.h"
#include "optimize/anderson.h"
#include "optimize/damped_system.h"
#include "optimize/normal_equations.h"
#include "optimize/objective.h"
#include "optimize/optimizer.h"

namespace uat {
namespace {

// Damping is relative to the matrix's mean diagonal entry. Below the least, rounding would decide
// the step; above the most, no step is left to take.
constexpr double kFirstDamping = 1;
constexpr double kLeastDamping = 1e-16;
constexpr double kMostDamping = 1e12;
// Raising it slowly and lowering it faster keeps the steps long in a narrow valley. Chord steps
// hold over a wider range of it.
struct DampingFactors {
  double up;
  double down;
};
constexpr DampingFactors kUsualFactors{2, 3};
constexpr DampingFactors kChordFactors{3, 6};
// A step is refused if its second-order part is more than this share of its first-order part, as
// the local model then no longer holds.
constexpr double kMostAcceleration = 0.75;

// A chord step's first trial may raise the loss a billion times, and its corrections still bring it
// below where it began. More of them allow longer steps, but take longer to refuse one
// (otl_circuit). They end when one adds less than the share below to the step's gain.
constexpr int kMostCorrections = 30;
constexpr int kMostSetbacks = 4;
constexpr double kLeastShareOfGain = 0.02;

// The evidence rule takes whatever is unexplained for noise, so it waits until the layers have had
// a chance to explain it, and then moves by bounded factors.
constexpr int64_t kStepsBeforeEvidence = 10;
constexpr int64_t kStepsBetweenEvidence = 3;
constexpr double kFirstStrengthTimesResiduals = 1e-3;
constexpr double kMostStrengthChange = 10;

// Networks about as large as their data overfit under the plain rule. Caution scales it by this,
// and by N / (N - γ), which turns the estimate of the noise into that of generalised
// cross-validation. More caution costs digits on nearly noise-free tables.
constexpr double kCaution = 2;

constexpr size_t kStepsForGain = 10;

// A second difference across a kink says nothing of curvature.
bool HasKinks(const Architecture& architecture) {
  return std::ranges::any_of(architecture.layers(), [](const Layer& layer) {
    return layer.activation.IsPiecewiseLinear() && layer.activation != Activation{};
  });
}

class DampedSolver {
 public:
  DampedSolver(const Problem& problem, const Method& method, Run& run)
      : problem_(problem),
        method_(method),
        run_(run),
        size_(problem.architecture.parameter_count()),
        residuals_(static_cast<double>(problem.total_residuals())),
        objective_(problem),
        system_(problem),
        damped_(problem, system_.matrix(), run.parameters),
        penalty_(problem.penalty) {
    run.damping = method.damping > 0 ? method.damping : kFirstDamping;
    if (method.evidence != Evidence::kOff && penalty_.strength == 0) {
      penalty_.strength = kFirstStrengthTimesResiduals / residuals_;
    }
  }

  Run::Stop Minimize() {
    run_.Record(run_.parameters, objective_.Evaluate(run_.parameters).loss, 0);
    RequireFiniteStart(run_.loss);
    for (int64_t step = 1; step <= method_.steps; ++step) {
      Linearize(step);
      const double slope = MaxNorm(ProjectedGradient(problem_.signs, run_.parameters, gradient_));
      if (slope <= method_.convergence.gradient_tolerance) return Run::kConverged;
      const double before = Total(run_.parameters, run_.loss);
      if (!Descend(before, step)) {
        return evaluations_ >= method_.convergence.max_evaluations ? Run::kEvaluationLimit
                                                                   : Run::kConverged;
      }
      problem_.monitor.Advance(1 / static_cast<double>(method_.steps));
      if (HasConverged(before, Total(run_.parameters, run_.loss))) return Run::kConverged;
    }
    return Run::kStepLimit;
  }

 private:
  double Total(std::span<const double> parameters, double loss) const {
    return loss + penalty_.Apply(problem_.architecture, parameters);
  }

  void Linearize(int64_t step) {
    system_.Linearize(run_.parameters);
    if (method_.chord_steps) objective_.Hold(run_.parameters);
    diagonal_ = 0;
    for (int64_t row = 0; row < size_; ++row) {
      diagonal_ += system_.matrix()[row][row] / static_cast<double>(size_);
    }
    if (method_.evidence != Evidence::kOff && step >= kStepsBeforeEvidence &&
        step % kStepsBetweenEvidence == 0) {
      WeighEvidence();
    }
    run_.penalty = penalty_.strength;
    gradient_.assign(system_.gradient().begin(), system_.gradient().end());
    penalty_.Apply(problem_.architecture, run_.parameters, gradient_);
  }

  // The data determine γ of the parameters, and the evidence is greatest where
  // λ·|θ|² / loss = γ / (N - γ).
  void WeighEvidence() {
    const double old = penalty_.strength;
    const std::optional<double> count = damped_.DeterminedParameters(penalty_);
    if (!count) return;
    const double determined = *count;
    const double spare = std::max(residuals_ - determined, 1.0);
    const double caution =
        method_.evidence == Evidence::kCautious ? kCaution * residuals_ / spare : 1;
    const double best =
        caution * determined * run_.loss / (spare * Dot(run_.parameters, run_.parameters));
    if (std::isnan(best)) return;
    penalty_.strength = std::clamp(best, old / kMostStrengthChange, old * kMostStrengthChange);
  }

  // The damped Gauss-Newton step with its correction for the curvature of the predictions.
  std::optional<std::vector<double>> Propose() {
    const auto velocity =
        damped_.Step(run_.parameters, gradient_, penalty_, run_.damping * diagonal_);
    if (!velocity) return std::nullopt;
    if (HasKinks(problem_.architecture)) return Allowed(Moved(run_.parameters, 1, *velocity));
    std::vector<double> acceleration(size_);
    objective_.Bend(run_.parameters, *velocity, acceleration);
    damped_.Solve(acceleration);
    const bool in_range = Norm(acceleration) <= kMostAcceleration * Norm(*velocity);
    if (!in_range) return std::nullopt;
    return Allowed(Moved(Moved(run_.parameters, 1, *velocity), -0.5, acceleration));
  }

  std::vector<double> Allowed(std::vector<double> parameters) const {
    Project(problem_.signs, parameters);
    return parameters;
  }

  // The step s for which Jᵀ·r(θ + s) + damping·s = 0, with the true residuals r but the Jacobian J
  // at θ. The chord method finds it (Kelley, 1995), and its first iterate is the usual step.
  std::optional<std::vector<double>> ProposeByChords(double before) {
    const double damping = run_.damping * diagonal_;
    auto step = damped_.Step(run_.parameters, gradient_, penalty_, damping);
    std::optional<std::vector<double>> best;
    double least = std::numeric_limits<double>::infinity();
    AndersonMixer mixer;
    for (int count = 0, setbacks = 0; step && count < kMostCorrections; ++count) {
      std::vector<double> trial = Allowed(Moved(run_.parameters, 1, *step));
      std::vector<double> slopes(size_);
      double total = objective_.PullBack(trial, slopes);
      total += penalty_.Apply(problem_.architecture, trial, slopes);
      ++run_.corrections;
      const bool settled = total < before && least - total < kLeastShareOfGain * (before - total);
      if (total < least) {
        least = total;
        best = std::move(trial);
      } else {
        ++setbacks;
      }
      if (settled || setbacks > kMostSetbacks) break;
      step = mixer.Next(*step, Downhill(Moved(std::move(slopes), damping, *step)));
    }
    return best;
  }

  // Minus the gradient, divided by the factorised matrix.
  std::vector<double> Downhill(std::vector<double> gradient) const {
    damped_.Solve(gradient);
    Multiply(gradient, -1);
    return gradient;
  }

  // Raises the damping until a step lowers the objective. False if none does.
  bool Descend(double before, int64_t step) {
    const DampingFactors factors = method_.chord_steps ? kChordFactors : kUsualFactors;
    for (int refusals = 0;
         run_.damping < kMostDamping && evaluations_ < method_.convergence.max_evaluations;
         ++refusals) {
      if (const auto trial = method_.chord_steps ? ProposeByChords(before) : Propose()) {
        const double loss = objective_.Evaluate(*trial).loss;
        ++evaluations_;
        if (Total(*trial, loss) < before) {
          run_.damping = std::max(run_.damping / factors.down, kLeastDamping);
          run_.Record(*trial, loss, step);
          return true;
        }
      }
      run_.damping *= std::pow(factors.up, std::max(1, refusals));
    }
    run_.damping = kFirstDamping;
    return false;
  }

  bool HasConverged(double before, double after) {
    gains_.push_back(1 - after / before);
    if (gains_.size() > kStepsForGain) gains_.pop_front();
    const double recent = std::accumulate(gains_.begin(), gains_.end(), 0.0);
    return before - after <= method_.convergence.loss_tolerance * std::max(before, 1.0) ||
           (gains_.size() == kStepsForGain && recent < method_.convergence.least_gain);
  }

  const Problem& problem_;
  const Method& method_;
  Run& run_;
  int64_t size_;
  double residuals_;
  Objective<double> objective_;
  NormalEquations system_;
  DampedSystem damped_;
  Penalty penalty_;  // the problem's, with the strength that the evidence has given it
  std::vector<double> gradient_;
  double diagonal_ = 0;
  int64_t evaluations_ = 1;
  std::deque<double> gains_;
};

}  // namespace

void LevenbergMarquardt(const Problem& problem, const Method& method, Run& run) {
  const int64_t parameters = problem.architecture.parameter_count();
  if (NormalEquations::Bytes(parameters) > NormalEquations::kMaxBytes) {
    constexpr double kMebibyte = 1 << 20;
    Fail(Fault::kLimitExceeded, "optimizer lm needs ",
         static_cast<int64_t>(NormalEquations::Bytes(parameters) / kMebibyte),
         " MiB of memory for ", parameters, " parameters; its limit is ",
         NormalEquations::kMaxBytes / kMebibyte, " MiB, so use fewer units, lbfgs or adamw");
  }
  run.stop = DampedSolver(problem, method, run).Minimize();
}

}  // namespace uat
