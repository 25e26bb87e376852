/* The run-time library alone. The current folder has a model at UNUSUAL_PATH. */
#include <string.h>

#include "results.h"

/* Along the first input, where the model has a value and is smooth. */
static void require_slopes_of_values(const uat_model* model, const results* all) {
  const int64_t inputs = uat_input_count(model), outputs = uat_output_count(model);
  const double step = 1e-7;
  double x[VALUES], y[VALUES];
  int matching = 0, finite = 0;
  choose_points(model, x);
  for (int64_t row = 0; row < ROWS; ++row) x[row * inputs] += step;
  REQUIRE(uat_apply(model, x, ROWS, y) == UAT_OK);
  for (int64_t at = 0; at < ROWS * outputs; ++at) {
    if (!isfinite(y[at])) continue;
    ++finite;
    matching += is_near((y[at] - all->values[at]) / step, all->jacobian[at * inputs], 1e-3);
  }
  REQUIRE(finite >= ROWS / 2 && matching >= finite - outputs);
}

static void require_solutions(const uat_model* model, const results* all) {
  const int64_t outputs = uat_output_count(model);
  double y[VALUES];
  int solved = 0;
  REQUIRE(uat_apply(model, all->solutions, ROWS, y) == UAT_OK);
  for (int64_t row = 0; row < ROWS; ++row) {
    solved += all->solved[row];
    if (all->solved[row]) REQUIRE(is_near(y[row * outputs], all->values[row * outputs], 1e-9));
  }
  REQUIRE(solved >= ROWS / 2);
}

static void test_model(const char* path, int has_error_bars) {
  uat_model* model = NULL;
  REQUIRE(uat_load(path, &model) == UAT_OK);
  results *one_by_one = compute(model, 1), *together = compute(model, ROWS);
  require_same(one_by_one, together, 0);
  require_slopes_of_values(model, together);
  require_solutions(model, together);
  if (has_error_bars) {
    int supported = 0;
    for (int row = 0; row < ROWS; ++row) supported += together->in_support[row];
    REQUIRE(supported > 0 && supported < ROWS);
    REQUIRE(together->deviations[0] > 0 && together->low[0] < together->high[0]);
  }
  free(one_by_one);
  free(together);
  uat_destroy(model);
}

static void test_failures(void) {
  uat_model* model = NULL;
  REQUIRE(uat_load("no " UNUSUAL_PATH, &model) == UAT_FILE_NOT_FOUND);
  REQUIRE(strstr(uat_last_error(), UNUSUAL_PATH) != NULL);
  REQUIRE(uat_load(".", &model) == UAT_IO_ERROR && strstr(uat_last_error(), "directory") != NULL);
  REQUIRE(uat_load("\xFF\xFE", &model) < 0 && strstr(uat_last_error(), "\xFF\xFE") != NULL);
  REQUIRE(uat_load_bytes("not a model at all", 18, &model) == UAT_INVALID_FILE);

  const int64_t widths[] = {2, 3, 1};
  model = (uat_model*)&model;
  REQUIRE(uat_create(widths, 3, NULL, &model) == UAT_UNSUPPORTED && model == NULL);
  REQUIRE(strstr(uat_last_error(), "uat_create: the run-time library") != NULL);
}

int main(void) {
  char build[500];
  REQUIRE(uat_build_info(build, sizeof(build), NULL) == UAT_OK);
  puts(build);
  REQUIRE(uat_set_num_threads(4) == UAT_OK && uat_get_num_threads() == 1);
  for (int index = 0; index < MODEL_COUNT; ++index) {
    test_model(MODELS[index], strstr(MODELS[index], "-support.") != NULL);
  }
  test_model(UNUSUAL_PATH, 0);
  test_failures();
  return 0;
}
