// bench_error_bars [INPUTS [ROWS [WIDTH]]]: the default fit of a noisy table, on one thread. Prints
// the part of its time that made the support, and the best nanoseconds for one row's value,
// standard deviation and support, beside those of an 8-64-1 tanh network. All are in double. A
// WIDTH sets that of one hidden layer, and 0 makes the table linear.
#include <uat/uat.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "base/random.h"
#include "fit/support/support_fit.h"
#include "io/model_file.h"

namespace {

constexpr int64_t kTimedRows = 4096;
constexpr int kRepeats = 50;

void Check(uat_status status) {
  if (status == UAT_OK) return;
  std::fprintf(stderr, "%s\n", uat_last_error());
  std::exit(EXIT_FAILURE);
}

double CpuSeconds(const auto& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// The first two inputs move together, which gives the support a slab.
std::vector<double> RandomRows(int64_t rows, int64_t inputs, uat::Random& random) {
  std::vector<double> x(rows * inputs);
  for (double& value : x) value = random.Uniform();
  for (int64_t row = 0; row < rows && inputs > 1; ++row) {
    x[row * inputs] = x[row * inputs + 1] + x[row * inputs] / 4;
  }
  return x;
}

template <class Result>
void TimeRows(const char* name,
              uat_status (*call)(const uat_model*, const double*, int64_t, Result*),
              const uat_model* model, uat::Random& random) {
  const int64_t inputs = uat_input_count(model);
  const std::vector<double> x = RandomRows(kTimedRows, inputs, random);
  double best = HUGE_VAL;
  Result result{};
  const auto all_rows = [&] {
    for (int64_t row = 0; row < kTimedRows; ++row) Check(call(model, &x[row * inputs], 1, &result));
  };
  for (int repeat = 0; repeat < kRepeats; ++repeat) best = std::min(best, CpuSeconds(all_rows));
  std::printf("%-12s %6.1f ns\n", name, best / kTimedRows * 1e9);
}

// Makes the model's support again, with the core.
double SecondsForSupport(const uat_model* model, const uat::Observations& table) {
  int64_t size = 0;
  Check(uat_save_bytes(model, nullptr, 0, &size));
  std::string bytes(size, '\0');
  Check(uat_save_bytes(model, bytes.data(), size, nullptr));
  const uat::TableFit fit{uat::Deserialize(bytes, "the model"), {}};
  const uat::Team alone;
  const uat::Monitor monitor(alone, {}, {});
  uat::FitSupport(table, fit, monitor);  // the first call also starts the core's BLAS
  return CpuSeconds([&] { uat::FitSupport(table, fit, monitor); });
}

}  // namespace

int main(int count, char** arguments) {
  const int64_t inputs = count > 1 ? std::strtoll(arguments[1], nullptr, 10) : 8;
  const int64_t rows = count > 2 ? std::strtoll(arguments[2], nullptr, 10) : 1000;
  const int64_t width = count > 3 ? std::strtoll(arguments[3], nullptr, 10) : -1;
  uat::Random random(1);
  const std::vector<double> x = RandomRows(rows, inputs, random);
  std::vector<double> y(rows);
  for (int64_t at = 0; at < rows * inputs; ++at) {
    y[at / inputs] += (width == 0 ? x[at] : std::sin(4 * x[at])) + 0.02 * random.Normal();
  }

  uat_data* data = nullptr;
  uat_model* model = nullptr;
  uat_options* options = nullptr;
  Check(uat_options_create(&options));
  if (width > 0) Check(uat_options_set_ints(options, "hidden", &width, 1));
  Check(uat_set_num_threads(1));
  Check(uat_data_create(&data));
  Check(uat_data_set(data, "inputs", x.data(), rows, inputs, inputs));
  Check(uat_data_set(data, "targets", y.data(), rows, 1, 1));
  const double fit = CpuSeconds([&] { Check(uat_fit(data, nullptr, options, &model)); });
  const double support = SecondsForSupport(
      model,
      {uat::Matrix(x.data(), rows, inputs), uat::Matrix<const double>(y.data(), rows, 1), {}, {}});
  std::printf("%lld parameters; fit %.3f s, of which support %.4f s\n",
              static_cast<long long>(uat_parameter_count(model)), fit, support);

  constexpr int64_t kWidths[] = {8, 64, 1};
  uat_model* plain = nullptr;
  Check(uat_create(kWidths, 3, nullptr, &plain));
  TimeRows("8-64-1", uat_apply, plain, random);
  TimeRows("value", uat_apply, model, random);
  TimeRows("std", uat_std, model, random);
  TimeRows("in_support", uat_in_support, model, random);
  uat_destroy(plain);
  uat_destroy(model);
  uat_options_destroy(options);
  uat_data_destroy(data);
}
