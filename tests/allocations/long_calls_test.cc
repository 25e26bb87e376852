// Fitting and approximating, with each of their allocations failing.
#include <optional>

#include "allocations/sweep.h"
#include "capi/samples.h"
#include "capi/thread_ranks.h"

namespace {

constexpr int64_t kTableRows = 24;
const std::vector<double> table_x = Uniform(kTableRows * 2, 1),
                          table_y = Uniform(kTableRows, 2, 0.5, 1);

std::string Parameters(const uat_model* model) {
  if (model == nullptr) return "no model";
  std::vector<double> parameters(uat_parameter_count(model));
  uat_get_parameters(model, parameters.data());
  return {reinterpret_cast<const char*>(parameters.data()), parameters.size() * sizeof(double)};
}

struct FitScene {
  static constexpr int64_t kStepsToDouble = 10;

  ~FitScene() { uat_destroy(made); }
  std::string State() const { return start.save_bytes() + Parameters(made); }
  std::string Result() const { return State(); }

  uat::Model start = SampleModel({2, 3, 1});
  uat_model* made = nullptr;
};

// Only this thread's allocations fail, so the work must stay on it.
void SweepFit(const uat::Data& data, uat::Options options, bool continues = false) {
  options.set("iterations", 2).set("threads", 1);
  Sweep<FitScene>("uat_fit", [&](FitScene& scene) {
    return uat_fit(data.get(), continues ? scene.start.get() : nullptr, options.get(), &scene.made);
  });
}

uat::Data Table() {
  return std::move(uat::Data().set("inputs", table_x, 2).set("targets", table_y));
}

TEST(Allocations, EachOptimizerFailsCleanly) {
  for (const char* optimizer : {"lm", "lbfgs", "adamw", "sgd"}) {
    SweepFit(Table(), {{"optimizer", optimizer}, {"hidden", 3}});
  }
}

TEST(Allocations, AContinuedFitWithEveryArrayFailsCleanly) {
  uat::Data data = Table();
  data.set("weights", table_y).set("jacobians", table_x, 2);
  data.set("validation_inputs", table_x, 2).set("validation_targets", table_y);
  SweepFit(data, {}, true);
}

TEST(Allocations, AFitWithAnEncodingFailsCleanly) {
  std::vector<double> x = table_x;
  for (int64_t row = 0; row < kTableRows; ++row) x[2 * row] = static_cast<double>(row % 3);
  x[1] = NAN;
  uat::Data data;
  data.set("inputs", x, 2).set("targets", table_y).set_categories(0, {"a", "b", "c"});
  SweepFit(data, {{"optimizer", "lm"}, {"hidden", 3}, {"missing", true}, {"periodic", 2.0}});
}

TEST(Allocations, TheDefaultFitFailsCleanly) { SweepFit(Table(), {{"effort", 0.01}}); }

TEST(Allocations, AFitWithAShapeFailsCleanly) {
  const std::vector<int64_t> first = {1, 0};
  SweepFit(Table(), {{"optimizer", "lm"}, {"hidden", 3}, {"convex", first}});
  SweepFit(Table(), {{"effort", 0.01}, {"hidden", 2}, {"increasing", first}});
}

TEST(Allocations, AFitOfAnyFormFailsCleanly) {
  uat::Data data;
  data.set("inputs", table_x, 2).set("targets", table_x, 2);
  SweepFit(data, {{"effort", 0.01}, {"form", "any"}});
}

TEST(Allocations, AFitWithGroupsAndFoldsFailsCleanly) {
  std::vector<double> groups(kTableRows);
  for (int64_t row = 0; row < kTableRows; ++row) groups[row] = static_cast<double>(row % 6);
  SweepFit(Table().set("groups", groups), {{"optimizer", "lm"}, {"hidden", 3}, {"folds", 2}});
}

TEST(Allocations, AProgressCallbackGetsItsModelOrAnError) {
  uat::Options options{{"optimizer", "lm"}, {"hidden", 3}};
  options.set_progress([](void*, const uat_progress* progress) {
    uat_model* best = nullptr;
    const uat_status status = uat_progress_model(progress, &best);
    if (status != (best != nullptr ? UAT_OK : UAT_OUT_OF_MEMORY)) std::abort();
    uat_destroy(best);
    return uat_progress_get(progress, nullptr, nullptr, nullptr, nullptr);
  });
  SweepFit(Table(), std::move(options));
}

TEST(Allocations, AFailureOnOneRankReachesAll) {
  bool more = true;
  for (int64_t index = 0; more; index = NextAllocation(index, 4)) {
    ThreadRanks ranks;
    std::optional<FailingHeap> heap;
    ranks.Fit([&](int rank, bool starting) {
      if (rank != 1) return;
      if (starting) return void(heap.emplace(index, false));
      more = heap->has_failed();
      heap.reset();
    });
    const bool failed = ranks[1].status != UAT_OK;
    ranks.ExpectOnAll(failed ? UAT_OUT_OF_MEMORY : UAT_OK, failed ? "on rank 1" : "");
    ASSERT_FALSE(HasFailure()) << "at allocation " << index;
  }
}

constexpr double kZeros[] = {0, 0}, kOnes[] = {1, 1};

// A run on sin(x), or on the sine of two inputs' sum.
template <int64_t kInputs>
struct Search {
  static constexpr int64_t kStepsToDouble = 2;

  ~Search() {
    uat_destroy(made);
    uat_approximation_destroy(handle);
  }

  static int32_t Sine(void* user, const double* points, int64_t rows, double* values, double*) {
    *static_cast<int64_t*>(user) += rows;
    for (int64_t row = 0; row < rows; ++row, points += kInputs) {
      values[row] = std::sin(points[0] + points[kInputs - 1]);
    }
    return 0;
  }

  // Every call of the family, up to the first that fails.
  uat_status Run(const uat::Options& options) {
    const double known = std::sin(2.0);
    uat_status status = uat_approximation_create(kZeros, kOnes, kInputs, 1, options.get(), &handle);
    if (status == UAT_OK) status = uat_approximation_add_samples(handle, kOnes, &known, {}, 1, 1);
    if (status == UAT_OK) status = uat_approximation_ask(handle, points, 128, &rows);
    if (status == UAT_OK) Sine(&evaluations, points, rows, values, nullptr);
    if (status == UAT_OK) status = uat_approximation_tell(handle, values, nullptr, rows, 1);
    if (status == UAT_OK) status = uat_approximate(handle, Sine, &evaluations, &made);
    if (status >= 0) uat_destroy(made);
    return status >= 0 ? uat_approximation_result(handle, &made) : status;
  }

  // After a failure no model is made, the samples are whole, and the search can go on.
  std::string State() {
    if (made != nullptr) return "a model";
    if (handle == nullptr) return "";
    uat::check(uat_approximation_get_samples(handle, nullptr, nullptr, nullptr, 0, &rows, nullptr));
    std::vector<double> inputs(rows * kInputs), kept(rows), expected(rows);
    uat::check(uat_approximation_get_samples(handle, inputs.data(), kept.data(), {}, rows, {}, {}));
    Sine(&evaluations, inputs.data(), rows, expected.data(), nullptr);
    if (kept != expected) return "wrong samples";
    return uat_approximate(handle, Sine, &evaluations, &made) < 0 ? uat_last_error() : "";
  }
  std::string Result() const { return Parameters(made); }

  uat_approximation* handle = nullptr;
  uat_model* made = nullptr;
  double points[128 * kInputs]{}, values[128]{};
  int64_t rows = 0, evaluations = 0;
};

template <int64_t kInputs>
void SweepSearch(uat::Options options) {
  options.set("tolerance", 2e-2).set("threads", 1).set("effort", 0.01);
  Sweep<Search<kInputs>>("uat_approximate", [&](auto& search) { return search.Run(options); });
}

TEST(Allocations, ApproximatingOneInputFailsCleanly) { SweepSearch<1>({}); }
TEST(Allocations, ApproximatingTwoInputsFailsCleanly) { SweepSearch<2>({}); }
TEST(Allocations, ApproximatingOnABudgetFailsCleanly) { SweepSearch<2>({{"max_evaluations", 30}}); }
// The function falls near the end of the box, so the search must also diagnose a missed goal.
TEST(Allocations, ApproximatingWithAShapeFailsCleanly) {
  SweepSearch<1>({{"increasing", 1}, {"max_evaluations", 30}, {"max_parameters", 7}});
}

TEST(Allocations, ApproximatingSlopesFailsCleanly) { SweepSearch<1>({{"slope_tolerance", 0.1}}); }

// A run on a function with a jump between two labels, and values that are not finite near 1.
struct SearchInRegions {
  static constexpr int64_t kStepsToDouble = 3;

  ~SearchInRegions() {
    uat_destroy(made);
    uat_approximation_destroy(handle);
  }

  static int32_t Labels(void*, const double* points, int64_t rows, int32_t* labels) {
    for (int64_t row = 0; row < rows; ++row) labels[row] = points[row] < 0.4 ? 0 : 1;
    return 0;
  }
  static int32_t Jump(void*, const double* points, int64_t rows, double* values, double*) {
    for (int64_t row = 0; row < rows; ++row) {
      const double x = points[row];
      values[row] = x > 0.8 ? HUGE_VAL : std::sin(x) + (x < 0.4 ? 0 : 1);
    }
    return 0;
  }

  // Without a regions callback the labels are told, a few at a time.
  uat_status Run(const uat::Options& options, const uat::Model& start,
                 uat_regions_callback regions) {
    uat_status status = uat_approximation_create(kZeros, kOnes, 1, 1, options.get(), &handle);
    if (status == UAT_OK) status = uat_approximation_set_regions(handle, regions, nullptr);
    has_regions = status == UAT_OK;
    if (status == UAT_OK) status = uat_approximation_set_start(handle, start.get());
    return status == UAT_OK ? Finish() : status;
  }

  uat_status Finish() {
    constexpr int64_t kBatch = 16;
    double points[kBatch], values[kBatch];
    int32_t labels[kBatch];
    for (int64_t rows = 0;;) {
      uat_status status = uat_approximation_ask_at_most(handle, points, kBatch, &rows);
      if (status != UAT_OK) return status;
      if (rows == 0) return uat_approximation_result(handle, &made);
      Labels(nullptr, points, rows, labels);
      Jump(nullptr, points, rows, values, nullptr);
      status = uat_approximation_wants_labels(handle) == 1
                   ? uat_approximation_tell_labels(handle, labels, rows)
                   : uat_approximation_tell(handle, values, nullptr, rows, 1);
      if (status != UAT_OK) return status;
    }
  }

  // After a failure no model is made, and the search can go on to meet its goal.
  std::string State() {
    if (made != nullptr) return "a model";
    return has_regions && Finish() != UAT_OK ? uat_last_error() : "";
  }
  std::string Result() const {
    const std::vector<double> x = Uniform(50, 1, 0, 1);
    std::vector<double> y(x.size());
    uat::check(uat_apply(made, x.data(), std::ssize(x), y.data()));
    return {reinterpret_cast<const char*>(y.data()), y.size() * sizeof(double)};
  }

  uat_approximation* handle = nullptr;
  uat_model* made = nullptr;
  bool has_regions = false;
};

TEST(Allocations, ApproximatingInRegionsFailsCleanly) {
  const uat::Options options{{"tolerance", 2e-2},
                             {"threads", 1},
                             {"form", "any"},
                             {"invalid", "skip"},
                             {"border_distance", 1e-2}};
  const uat::Model start = SampleModel({1, 2, 1});
  for (const uat_regions_callback regions : {uat_regions_callback{}, &SearchInRegions::Labels}) {
    Sweep<SearchInRegions>("uat_approximation_ask_at_most",
                           [&](auto& search) { return search.Run(options, start, regions); });
  }
}

}  // namespace
