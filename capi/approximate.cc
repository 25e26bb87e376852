// Approximating a function.
#include "approximate/approximation.h"
#include "long_call.h"

using namespace uat;
using namespace uat::capi;

struct uat_approximation {
  Approximation approximation;
  uat_regions_callback regions = nullptr;
  void* regions_user = nullptr;
};

static_assert(UAT_MAX_REGION_LABELS == kMaxRegions);

namespace {

// The search behind a handle, which must not be NULL.
auto& SearchOf(auto* approximation) {
  return Required("approximation", approximation).approximation;
}

void RequireColumns(std::string_view name, int64_t count, int64_t least) {
  if (count < least)
    Fail(Fault::kInvalidArgument, name, " is ", count, "; it must be at least ", least);
  if (count > kMaxWidth)
    Fail(Fault::kLimitExceeded, name, " is ", count, "; the limit is ", kMaxWidth);
}

Matrix<const double> Values(const double* y, int64_t rows, int64_t outputs) {
  RequireColumns("outputs", outputs, 1);
  return Rows("y", y, rows, outputs);
}

void CopyPending(const Approximation& approximation, int64_t rows, double* x) {
  for (int64_t row = 0; row < rows; ++row)
    x = std::ranges::copy(approximation.pending()[row], x).out;
}

// Works until values are wanted, or labels that are the caller's to tell. False if the regions
// callback asks to stop.
bool Work(uat_approximation& handle, FloatMode host) {
  Approximation& approximation = handle.approximation;
  for (approximation.Ask(); approximation.wants_labels() && handle.regions != nullptr;
       approximation.Ask()) {
    const int64_t rows = std::ssize(approximation.pending());
    std::vector<double> x(rows * approximation.samples().inputs());
    std::vector<int32_t> labels(rows);
    CopyPending(approximation, rows, x.data());
    if (const ScopedFloatMode mode(host);
        handle.regions(handle.regions_user, x.data(), rows, labels.data()) != 0) {
      return false;
    }
    approximation.TellLabels(labels);
  }
  return true;
}

// Gives at most `most` points. If `all`, that is the caller's capacity, and it must hold them all.
uat_status Ask(const char* call, uat_approximation* handle, double* x, int64_t most, bool all,
               int64_t* rows) {
  const FloatMode host = FloatMode::Current();
  return Guarded(call, [&] {
    const Approximation& approximation = SearchOf(handle);
    Required("rows", rows);
    if (!all) RequireColumns("most", std::min(most, kMaxWidth), 1);
    if (!Work(*handle, host)) {
      *rows = 0;
      return Record(call, UAT_CANCELLED, "cancelled by the regions callback");
    }
    const int64_t pending = std::ssize(approximation.pending());
    *rows = all ? pending : std::min(most, pending);
    if (x == nullptr) return UAT_OK;
    RequireCapacity(most, *rows);
    CopyPending(approximation, *rows, x);
    return UAT_OK;
  });
}

uat_status ReturnBest(const char* call, const Approximation& approximation, uat_model*& model) {
  Result result = approximation.Best();
  model = new uat_model{std::move(result.model)};
  return StatusOf(call, result);
}

// False if the function asks to stop.
bool Evaluate(Approximation& approximation, uat_function_callback function, void* user,
              FloatMode host) {
  const SampleStore& samples = approximation.samples();
  const int64_t rows = std::ssize(samples.pending());
  constexpr double kUnset = std::numeric_limits<double>::quiet_NaN();
  std::vector<double> x(rows * samples.inputs());
  std::vector<double> y(rows * samples.outputs(), kUnset);
  std::vector<double> storage(samples.has_jacobians() ? y.size() * samples.inputs() : 0, kUnset);
  double* const jacobians = samples.has_jacobians() ? storage.data() : nullptr;
  CopyPending(approximation, rows, x.data());
  if (const ScopedFloatMode mode(host); function(user, x.data(), rows, y.data(), jacobians) != 0)
    return false;
  approximation.Tell({y.data(), rows, samples.outputs()}, jacobians);
  return true;
}

}  // namespace

uat_status uat_approximation_create(const double* lower, const double* upper, int64_t inputs,
                                    int64_t outputs, const uat_options* options,
                                    uat_approximation** approximation) {
  const FloatMode host = FloatMode::Current();
  return Guarded(__func__, [&] {
    uat_approximation*& result = Cleared("approximation", approximation);
    RequireColumns("inputs", inputs, 1);
    RequireColumns("outputs", outputs, 0);
    const Box box{Vector("lower", lower, inputs), Vector("upper", upper, inputs)};
    result = new uat_approximation{
        {box, outputs, OptionsFor("approximate", options), ProgressOf(options, host)}};
  });
}

void uat_approximation_destroy(uat_approximation* approximation) { delete approximation; }

uat_status uat_approximate(uat_approximation* approximation, uat_function_callback function,
                           void* user, uat_model** model) {
  const FloatMode host = FloatMode::Current();
  const char* const call = __func__;
  return Guarded(call, [&] {
    uat_model*& result = Cleared("model", model);
    Approximation& search = SearchOf(approximation);
    if (function == nullptr) Fail(Fault::kInvalidArgument, "function is NULL");
    if (search.samples().outputs() == 0)
      Fail(Fault::kInvalidArgument, "outputs was 0; a callback needs it known");
    while (Work(*approximation, host) && !search.pending().empty()) {
      if (search.wants_labels()) {
        Fail(Fault::kInvalidArgument, "the regions callback is NULL, so labels must be told");
      }
      if (!Evaluate(search, function, user, host)) break;
    }
    return ReturnBest(call, search, result);
  });
}

uat_status uat_approximation_set_regions(uat_approximation* approximation,
                                         uat_regions_callback regions, void* user) {
  return Guarded(__func__, [&] {
    SearchOf(approximation).ExpectRegions();
    approximation->regions = regions;
    approximation->regions_user = user;
  });
}

uat_status uat_approximation_set_start(uat_approximation* approximation, const uat_model* start) {
  return Guarded(__func__,
                 [&] { SearchOf(approximation).SetStart(Required("start", start).model); });
}

uat_status uat_approximation_ask(uat_approximation* approximation, double* x, int64_t capacity,
                                 int64_t* rows) {
  return Ask(__func__, approximation, x, capacity, true, rows);
}

uat_status uat_approximation_ask_at_most(uat_approximation* approximation, double* x, int64_t most,
                                         int64_t* rows) {
  return Ask(__func__, approximation, x, most, false, rows);
}

int32_t uat_approximation_wants_labels(const uat_approximation* approximation) {
  return Guarded(__func__, [&] { return SearchOf(approximation).wants_labels() ? 1 : 0; });
}

uat_status uat_approximation_tell_labels(uat_approximation* approximation, const int32_t* labels,
                                         int64_t rows) {
  return Guarded(__func__,
                 [&] { SearchOf(approximation).TellLabels(Array("labels", labels, rows)); });
}

uat_status uat_approximation_tell(uat_approximation* approximation, const double* y,
                                  const double* jacobians, int64_t rows, int64_t outputs) {
  return Guarded(__func__,
                 [&] { SearchOf(approximation).Tell(Values(y, rows, outputs), jacobians); });
}

uat_status uat_approximation_result(const uat_approximation* approximation, uat_model** model) {
  const char* const call = __func__;
  return Guarded(call, [&] {
    uat_model*& result = Cleared("model", model);
    return ReturnBest(call, SearchOf(approximation), result);
  });
}

uat_status uat_approximation_add_samples(uat_approximation* approximation, const double* x,
                                         const double* y, const double* jacobians, int64_t rows,
                                         int64_t outputs) {
  return Guarded(__func__, [&] {
    Approximation& search = SearchOf(approximation);
    const Matrix<const double> points = Rows("x", x, rows, search.samples().inputs());
    search.Add(points, Values(y, rows, outputs), jacobians);
  });
}

uat_status uat_approximation_get_samples(const uat_approximation* approximation, double* x,
                                         double* y, double* jacobians, int64_t capacity,
                                         int64_t* rows, int64_t* outputs) {
  return Guarded(__func__, [&] {
    const SampleStore& samples = SearchOf(approximation).samples();
    const int64_t count = samples.size() + samples.invalid().size();
    if (rows != nullptr) *rows = count;
    if (outputs != nullptr) *outputs = samples.outputs();
    if (jacobians != nullptr && !samples.has_jacobians()) {
      Fail(Fault::kInvalidArgument, "jacobians is not NULL, but option \"jacobians\" was not set");
    }
    for (const auto& [from, to] :
         {std::pair(samples.x(), x), {samples.y(), y}, {samples.jacobians(), jacobians}}) {
      if (to == nullptr) continue;
      RequireCapacity(capacity, count);
      const Matrix all(to, count, from.columns);
      Copy(from, all);
      std::fill(all[from.rows], all[count], std::numeric_limits<double>::quiet_NaN());
    }
    if (x != nullptr) {
      Copy(samples.invalid().x(), Matrix(x, count, samples.inputs()).Rows(samples.size(), count));
    }
  });
}
