// How long a trial runs. Budgets count multiply-adds, not seconds, so that a result does not depend
// on the machine or the threads.
#pragma once

#include "fit/settings.h"
#include "fit/training/trial.h"

namespace uat {

// `count` times `factor`, rounded, and at least 1.
int64_t Scaled(int64_t count, double factor);

// The multiply-adds in one step of Levenberg-Marquardt, and in one gradient.
double SecondOrderWork(int64_t residuals, int64_t parameters);
double SecondOrderWork(const Samples& samples, const Architecture& architecture);
double GradientWork(const Samples& samples, const Architecture& architecture);

// Whether the normal equations fit in memory, and `steps` steps in `work`.
bool AffordsSecondOrder(const Samples& samples, const Architecture& architecture, int64_t steps,
                        double work);

// Whether a candidate's run is a long one of a full-batch optimiser, which is worth stopping early.
bool IsCostly(const Trial& trial);

// The limits of a run of Levenberg-Marquardt at an effort of 1.
struct Budget {
  double work;
  double least_steps;
  double most_steps;
};

// The steps that the budget pays for at the caller's effort, unless the caller has set them.
int64_t AffordableSteps(const Trial& trial, const FitSettings& settings, Budget budget);

// Sets a trial of a full-batch optimiser to go on from its last run, for those steps.
void Continue(Trial& trial, const FitSettings& settings, Budget budget);

// The steps of a whole run of L-BFGS at the caller's effort, unless the caller has set them.
int64_t LbfgsSteps(const FitSettings& settings);

constexpr int64_t kUsualBatch = 128;
constexpr double kUsualRate = 0.01;

struct Schedule {
  int64_t batch_size;
  int64_t steps;
  double learning_rate;
};

// The schedule of a mini-batch run, for this many rows and this widest layer. `length` multiplies
// its steps, unless the rows are so many that a few epochs already take longer. What the caller has
// set is kept.
Schedule ScheduleFor(int64_t rows, int64_t width, const FitSettings& settings, double length = 1,
                     double most_rate = kUsualRate);
// The widest of the layers that are trained. The inputs count as a layer, unless the network is
// `stepped`, with a first layer of quantile steps.
int64_t WidestTrained(const Architecture& layers, bool stepped);
void Follow(const Schedule& schedule, Method& method);

// A trial by this optimiser, with all that the caller has set. `evidence` and `weight_decay` apply
// unless the caller has chosen how to regularise. The number of steps is left to be set.
Trial NewTrial(const Samples& samples, const Architecture& architecture, Optimizer optimizer,
               const OptimizerSettings& settings, Evidence evidence = Evidence::kOff,
               double weight_decay = 0);

}  // namespace uat
