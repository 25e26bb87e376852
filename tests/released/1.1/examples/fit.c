/* Fits a table of a pendulum's period against its length and swing, then calls the model.
 *
 *   cc -std=c99 fit.c $(pkg-config --cflags --libs uat) -lm
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uat/uat.h>

enum { SIDE = 10, ROWS = SIDE * SIDE, COLUMNS = 3 };

static void check(uat_status status) {
  if (status < 0) {
    fprintf(stderr, "%s\n", uat_last_error());
    exit(EXIT_FAILURE);
  }
}

/* In seconds, from metres and radians, by the arithmetic-geometric mean. */
static double period(double length, double swing) {
  double a = 1, b = cos(swing / 2);
  for (int step = 0; step < 8; ++step) {
    const double mean = (a + b) / 2;
    b = sqrt(a * b);
    a = mean;
  }
  return 2 * acos(-1) * sqrt(length / 9.80665) / a;
}

int main(void) {
  const double x[2] = {1.234, 0.567};
  double table[ROWS * COLUMNS], y, error;
  uat_data* data;
  uat_options* options;
  uat_model* model;

  double* row = table;
  for (int i = 0; i < SIDE; ++i) {
    for (int j = 0; j < SIDE; ++j, row += COLUMNS) {
      row[0] = 0.5 + 0.2 * i;
      row[1] = 0.15 * j;
      row[2] = period(row[0], row[1]);
    }
  }

  /* The stride lets both arrays be columns of the one table. */
  check(uat_data_create(&data));
  check(uat_data_set(data, "inputs", table, ROWS, 2, COLUMNS));
  check(uat_data_set(data, "targets", table + 2, ROWS, 1, COLUMNS));
  check(uat_options_create(&options));
  check(uat_options_set_double(options, "effort", 0.3));
  check(uat_fit(data, NULL, options, &model));

  check(uat_report_double(model, "held_out_rmse", &error));
  check(uat_apply(model, x, 1, &y));
  printf("held-out RMSE %.2g s\n", error);
  printf("%g m, %g rad: %.6f s, and exactly %.6f s\n", x[0], x[1], y, period(x[0], x[1]));

  uat_destroy(model);
  uat_options_destroy(options);
  uat_data_destroy(data);
  return fabs(y - period(x[0], x[1])) < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
