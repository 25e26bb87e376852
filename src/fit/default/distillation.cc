#include "fit/default/distillation.h"

#include <algorithm>
#include <limits>

#include "fit/default/teacher_points.h"
#include "fit/training/budget.h"
#include "fit/training/sizing.h"

namespace uat {
namespace {

// A student sees each point about this often. More often, and it learns the points and not what
// lies between them (power_plant); less often, and labelling them takes as long as the training.
constexpr int64_t kStudentEpochs = 20;
// The memory for the points, counted in floats. A target and its weight are doubles.
constexpr int64_t kMostPointValues = 4'000'000;
constexpr int64_t kFloatsForTarget = 4;
constexpr int64_t kTestPoints = 4000;

// The teacher has no noise, so a student needs hardly any weight decay.
constexpr double kStudentDecay = 0.003;
// The lengths of the students' runs, as multiples of a usual run. The small students mostly lose,
// and so get less.
constexpr double kSmallStudentLength = 0.5;
constexpr double kLastStudentLength = 1.5;

// Doubling a small student's width seldom divides its distance by more than this.
constexpr double kMostGainFromWidth = 3;

int64_t SizeOf(const Trial& trial) { return trial.architecture.parameter_count(); }

class Distiller {
 public:
  Distiller(Trainer& trainer, const std::vector<Trial>& members, double tolerance,
            const FitSettings& settings, Random& random)
      : trainer_(trainer),
        members_(members),
        samples_(members.front().samples),
        tolerance_(tolerance),
        settings_(settings),
        random_(random),
        test_points_(trainer, members, kTestPoints, TeacherPoints::kTesting, random.Bits()),
        best_(members.front()),
        best_distance_(Distance(best_)) {}

  Trial Smallest() {
    for (const Trial& member : members_) Offer(member, Distance(member));
    if (MeanIsSmallEnough()) Offer(Averaged(members_), 0);
    if (!CanDistill(samples_, settings_)) return best_;
    for (const Family family : {kTinyStudent, kSmallStudent}) {
      const double distance =
          Try(Student(LayersOf(family, samples_, settings_), kSmallStudentLength));
      if (distance > kMostGainFromWidth * tolerance_) break;
    }
    const Trial& largest = *std::ranges::max_element(members_, {}, SizeOf);
    const std::optional<Architecture> finer = FinerLayers(largest);
    Trial student =
        Student(finer.value_or(largest.architecture), kLastStudentLength, largest.step_layer);
    if (!finer) student.run.parameters = largest.run.parameters;
    Try(std::move(student));
    return best_;
  }

 private:
  double Distance(const Trial& trial) const {
    return LossOf(trial, test_points_.Residuals(trainer_.losses().chosen), trainer_.monitor());
  }

  void Offer(const Trial& trial, double distance) {
    const bool both_near = std::max(distance, best_distance_) <= tolerance_;
    const bool better =
        both_near ? std::pair(SizeOf(trial), distance) < std::pair(SizeOf(best_), best_distance_)
                  : distance < best_distance_;
    if (!better) return;
    best_ = trial;
    best_distance_ = distance;
  }

  // Only networks of one shape can lie side by side in one.
  bool MeanIsSmallEnough() const {
    const Architecture& layers = members_.front().architecture;
    return std::ranges::count(members_, layers, &Trial::architecture) == std::ssize(members_) &&
           ParameterCount(layers, samples_, std::ssize(members_)) <= SizeAllowance(settings_);
  }

  // More steps and units than a member has, if there is room for twice its parameters.
  std::optional<Architecture> FinerLayers(const Trial& member) const {
    const int64_t size = std::min(SizeAllowance(settings_), kLargestStudent);
    if (!member.step_layer || size < 2 * kUsualSize) return std::nullopt;
    return SteppedLayers(*member.step_layer, samples_, settings_, size);
  }

  Trial Student(const Architecture& layers, double length,
                std::shared_ptr<const QuantileSteps> steps = {}) {
    Trial student = NewTrial(samples_, layers, Optimizer::kAdamW, settings_.optimizer,
                             Evidence::kOff, kStudentDecay);
    Follow(ScheduleFor(samples_.total_rows(), WidestTrained(layers, steps != nullptr), settings_,
                       length),
           student.method);
    student.method.mini_batches.in_float = true;
    student.step_layer = std::move(steps);
    student.Restart(random_);
    return student;
  }

  // Trains the student if it could be the result. Returns its distance, or else 0.
  double Try(Trial student) {
    const bool could_win = best_distance_ > tolerance_ || SizeOf(student) < SizeOf(best_);
    if (!could_win || !IsSmallEnough(student.architecture, samples_, settings_)) return 0;
    Method& method = student.method;
    const int64_t count = std::min(
        CeilDivide(method.steps * method.mini_batches.batch_size, kStudentEpochs),
        CeilDivide(kMostPointValues, samples_.inputs() + kFloatsForTarget * samples_.outputs()));
    const TeacherPoints points(trainer_, members_, count, TeacherPoints::kTraining, random_.Bits());
    // Counts keep their loss, which is the one that suits a prediction in logarithms.
    const std::vector<Loss> losses = samples_.coordinates().counts
                                         ? trainer_.losses().chosen
                                         : std::vector<Loss>(samples_.outputs());
    student.Start();
    trainer_.monitor().BeginStage("distilling", 0.4, 1);
    try {
      Optimize(
          {student.architecture, {points.Residuals(losses)}, {}, trainer_.monitor(), student.signs},
          method, student.run);
    } catch (const Error& error) {
      if (error.fault() != Fault::kDiverged) throw;
      return std::numeric_limits<double>::infinity();
    }
    const double distance = Distance(student);
    Offer(student, distance);
    return distance;
  }

  Trainer& trainer_;
  const std::vector<Trial>& members_;
  const Samples& samples_;
  double tolerance_;
  const FitSettings& settings_;
  Random& random_;
  TeacherPoints test_points_;
  Trial best_;
  double best_distance_;
};

}  // namespace

// A student learns values alone, by AdamW and with no penalty.
bool CanDistill(const Samples& samples, const FitSettings& settings) {
  return samples.slopes() == 0 && settings.optimizer.Suit(Optimizer::kAdamW) &&
         !settings.optimizer.penalty;
}

Trial Distilled(Trainer& trainer, const std::vector<Trial>& members, double tolerance,
                const FitSettings& settings, Random& random) {
  return Distiller(trainer, members, tolerance, settings, random).Smallest();
}

}  // namespace uat
