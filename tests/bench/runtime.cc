// The run-time library beside the full one, on one thread: nanoseconds a row for the values and the
// Jacobian, one row at a time and in batches. Prints a table, with the run-time's time over the
// full library's.
#include <dlfcn.h>
#include <uat/uat.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <type_traits>
#include <vector>

namespace {

constexpr int kRepeats = 9;
constexpr int64_t kRows = 2000;

// The function `name` of a library from dlopen.
#define FUNCTION(library, name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

void Check(bool succeeded) {
  if (succeeded) return;
  std::fputs("A library failed.\n", stderr);
  std::exit(EXIT_FAILURE);
}

std::vector<char> SavedNetwork(void* full, const std::vector<int64_t>& widths,
                               const char* activation) {
  uat_options* options = nullptr;
  uat_model* model = nullptr;
  int64_t size = 0;
  Check(FUNCTION(full, uat_options_create)(&options) == UAT_OK);
  Check(FUNCTION(full, uat_options_set_string)(options, "activation", activation) == UAT_OK);
  Check(FUNCTION(full, uat_create)(widths.data(), std::ssize(widths), options, &model) == UAT_OK);
  // As a fitted model has.
  const std::vector<double> shifts(widths.front(), 0.1), scales(widths.front(), 0.9);
  Check(FUNCTION(full, uat_set_input_scaling)(model, shifts.data(), scales.data(), nullptr) ==
        UAT_OK);
  Check(FUNCTION(full, uat_save_bytes)(model, nullptr, 0, &size) == UAT_OK);
  std::vector<char> bytes(size);
  Check(FUNCTION(full, uat_save_bytes)(model, bytes.data(), size, nullptr) == UAT_OK);
  FUNCTION(full, uat_destroy)(model);
  FUNCTION(full, uat_options_destroy)(options);
  return bytes;
}

// CPU time, which a busy machine hardly changes.
double Nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e9 * static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec);
}

template <class T>
double Time(void* library, const std::vector<char>& saved, int64_t batch, bool slopes) {
  uat_model* model = nullptr;
  Check(FUNCTION(library, uat_load_bytes)(saved.data(), std::ssize(saved), &model) == UAT_OK);
  const int64_t inputs = FUNCTION(library, uat_input_count)(model);
  const int64_t outputs = FUNCTION(library, uat_output_count)(model);
  std::vector<T> x(kRows * inputs), y(kRows * outputs), jacobian(batch * outputs * inputs);
  for (size_t at = 0; at < x.size(); ++at) x[at] = static_cast<T>(at % 101) / 50 - 1;
  const auto time = [&](auto apply, auto differentiate) {
    const double start = Nanoseconds();
    for (int64_t row = 0; row < kRows; row += batch) {
      Check((slopes
                 ? differentiate(model, &x[row * inputs], batch, &y[row * outputs], jacobian.data())
                 : apply(model, &x[row * inputs], batch, &y[row * outputs])) == UAT_OK);
    }
    return (Nanoseconds() - start) / kRows;
  };
  double taken = 0;
  if constexpr (std::is_same_v<T, float>) {
    taken = time(FUNCTION(library, uat_apply_f32), FUNCTION(library, uat_jacobian_f32));
  } else {
    taken = time(FUNCTION(library, uat_apply), FUNCTION(library, uat_jacobian));
  }
  FUNCTION(library, uat_destroy)(model);
  return taken;
}

template <class T>
void PrintCells(const std::array<void*, 2>& libraries, const std::vector<char>& saved) {
  for (const bool slopes : {false, true}) {
    for (const int64_t batch : {int64_t{1}, kRows}) {
      std::array best = {HUGE_VAL, HUGE_VAL};
      for (int turn = 0; turn < 2 * kRepeats; ++turn) {
        best[turn % 2] =
            std::min(best[turn % 2], Time<T>(libraries[turn % 2], saved, batch, slopes));
      }
      std::printf(" %.1f (%.2f) |", best[1], best[1] / best[0]);
    }
  }
}

}  // namespace

// Two paths as arguments compare any two builds, with the second in the run-time's place.
int main(int count, char** arguments) {
  const std::array libraries = {dlopen(count > 2 ? arguments[1] : UAT_FULL, RTLD_NOW),
                                dlopen(count > 2 ? arguments[2] : UAT_RUNTIME, RTLD_NOW)};
  for (void* library : libraries) {
    Check(library != nullptr && FUNCTION(library, uat_set_num_threads)(1) == UAT_OK);
  }
  std::puts(
      "| Network | Row | Batch | Jacobian row | Jacobian batch | The same four in float | | | |");
  std::puts("|---|---|---|---|---|---|---|---|---|");
  const std::vector<std::vector<int64_t>> shapes = {
      {2, 16, 1}, {3, 16, 16, 1}, {8, 32, 32, 2},      {8, 64, 1},
      {64, 5, 2}, {8, 64, 64, 1}, {32, 64, 64, 64, 16}};
  for (const char* activation : {"tanh", "relu", "gelu"}) {
    for (const std::vector<int64_t>& widths : shapes) {
      std::string name;
      for (const int64_t width : widths) name += (name.empty() ? "" : "-") + std::to_string(width);
      std::printf("| %s %s |", name.c_str(), activation);
      const std::vector<char> saved = SavedNetwork(libraries[0], widths, activation);
      PrintCells<double>(libraries, saved);
      PrintCells<float>(libraries, saved);
      std::puts("");
    }
  }
}
