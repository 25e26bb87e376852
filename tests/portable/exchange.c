/* Passes models from one library or platform to another, through the current folder.
 *
 *   exchange write   fits a model and saves it, and keeps what it and the stored models compute
 *   exchange read    requires the same results, but for rounding
 *   exchange same    requires the same bits from calls on one row */
#include <string.h>

#include "results.h"

enum { TRAINING_ROWS = 300, MANY_ROWS = 100000 };

static double wave(const double* x) { return sin(3 * x[0]) + x[1] * x[1]; }

/* A batch that is large enough for the threads to share. */
static void require_same_on_any_threads(const uat_model* model) {
  static double x[2 * MANY_ROWS], y[2][MANY_ROWS];
  for (int at = 0; at < 2 * MANY_ROWS; ++at) x[at] = at % 997 / 997.0;
  for (int run = 0; run < 2; ++run) {
    REQUIRE(uat_set_num_threads(run == 0 ? 1 : 4) == UAT_OK);
    REQUIRE(uat_apply(model, x, MANY_ROWS, y[run]) == UAT_OK);
  }
  for (int row = 0; row < MANY_ROWS; ++row) REQUIRE(y[0][row] == y[1][row]);
}

static void fit_and_save(void) {
  double x[TRAINING_ROWS][2], y[TRAINING_ROWS];
  for (int row = 0; row < TRAINING_ROWS; ++row) {
    x[row][0] = row % 17 / 16.0;
    x[row][1] = row % 19 / 18.0;
    y[row] = wave(x[row]);
  }
  uat_data* data = NULL;
  uat_options* options = NULL;
  uat_model* model = NULL;
  REQUIRE(uat_data_create(&data) == UAT_OK && uat_options_create(&options) == UAT_OK);
  REQUIRE(uat_data_set(data, "inputs", *x, TRAINING_ROWS, 2, 2) == UAT_OK);
  REQUIRE(uat_data_set(data, "targets", y, TRAINING_ROWS, 1, 1) == UAT_OK);
  REQUIRE(uat_options_set_double(options, "effort", 0.05) == UAT_OK);
  REQUIRE(uat_fit(data, NULL, options, &model) == UAT_OK);
  require_same_on_any_threads(model);
  for (int time = 0; time < 2; ++time) REQUIRE(uat_save(model, UNUSUAL_PATH) == UAT_OK);
  REQUIRE(uat_save(model, "no folder/" UNUSUAL_PATH) == UAT_FILE_NOT_FOUND);
  REQUIRE(uat_save(model, ".") == UAT_IO_ERROR);
  uat_destroy(model);
  uat_options_destroy(options);
  uat_data_destroy(data);
}

static void require_fitted(const uat_model* model) {
  const double x[] = {0.41, 0.59};
  double y = 0;
  REQUIRE(uat_apply(model, x, 1, &y) == UAT_OK && is_near(y, wave(x), 1e-2));
}

static void exchange(const uat_model* model, int64_t rows, const char* mode, FILE* file) {
  static results kept;
  results* now = compute(model, rows);
  if (strcmp(mode, "write") == 0) {
    REQUIRE(fwrite(now, sizeof(results), 1, file) == 1);
  } else {
    REQUIRE(fread(&kept, sizeof(results), 1, file) == 1);
    require_same(now, &kept, rows == 1 && strcmp(mode, "same") == 0);
  }
  free(now);
}

int main(int count, char** arguments) {
  REQUIRE(count == 2);
  const int writing = strcmp(arguments[1], "write") == 0;
  if (writing) fit_and_save();
  FILE* file = fopen("results.bin", writing ? "wb" : "rb");
  REQUIRE(file != NULL);
  for (int index = 0; index <= MODEL_COUNT; ++index) {
    uat_model* model = NULL;
    REQUIRE(uat_load(index < MODEL_COUNT ? MODELS[index] : UNUSUAL_PATH, &model) == UAT_OK);
    if (index == MODEL_COUNT) require_fitted(model);
    exchange(model, 1, arguments[1], file);
    exchange(model, ROWS, arguments[1], file);
    uat_destroy(model);
  }
  return fclose(file);
}
