/* For `make demo`: prints the nanoseconds that uat_apply takes on one row of a saved model.
 *
 * The rows are random points of the domain. Each call's input waits for the last call's output, as
 * in a solver, so the processor cannot overlap two calls. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <uat/uat.h>

enum { kInputs = 2, kRows = 4096, kCalls = 100000, kRepeats = 5 };

static double nanoseconds_a_call(const uat_model* model, const double* rows) {
  double y = 0;
  const clock_t start = clock();
  for (int call = 0; call < kCalls; ++call) {
    const double* row = rows + call % kRows * kInputs;
    const double x[kInputs] = {row[0] + 0 * y, row[1] + 0 * y};
    uat_apply(model, x, 1, &y);
  }
  return 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / kCalls;
}

int main(int argc, char** argv) {
  static double rows[kRows * kInputs];
  double lower[kInputs], upper[kInputs];
  uat_model* model = NULL;
  if (argc != 2 || uat_load(argv[1], &model) != UAT_OK || uat_input_count(model) != kInputs ||
      uat_output_count(model) != 1 || uat_get_domain(model, lower, upper) != UAT_OK) {
    fprintf(stderr, "give the file of a model with two inputs and one output\n");
    uat_destroy(model);
    return 1;
  }
  for (int i = 0; i < kRows * kInputs; ++i) {
    const int input = i % kInputs;
    rows[i] = lower[input] + (upper[input] - lower[input]) * rand() / RAND_MAX;
  }
  double best = nanoseconds_a_call(model, rows);
  for (int repeat = 1; repeat < kRepeats; ++repeat) {
    const double nanoseconds = nanoseconds_a_call(model, rows);
    if (nanoseconds < best) best = nanoseconds;
  }
  printf("%f\n", best);
  uat_destroy(model);
  return 0;
}
