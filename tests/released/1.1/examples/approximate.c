/* Replaces an iterative solver of Kepler's equation by a network, and takes its derivatives.
 *
 *   cc -std=c99 approximate.c $(pkg-config --cflags --libs uat) -lm
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uat/uat.h>

static void check(uat_status status) {
  if (status != UAT_OK) {
    fprintf(stderr, "%s\n", uat_last_error());
    exit(EXIT_FAILURE);
  }
}

/* The angle E for which E - eccentricity*sin(E) = mean. */
static double anomaly(double mean, double eccentricity) {
  double angle = mean;
  for (int step = 0; step < 60; ++step) angle = mean + eccentricity * sin(angle);
  return angle;
}

static int32_t anomalies(void* user, const double* x, int64_t rows, double* y, double* jacobians) {
  (void)user;
  (void)jacobians; /* NULL without the option of that name */
  for (int64_t row = 0; row < rows; ++row) y[row] = anomaly(x[2 * row], x[2 * row + 1]);
  return 0;
}

int main(void) {
  const double lower[] = {0, 0}, upper[] = {3.15, 0.5}, tolerance = 1e-4, x[] = {1.234, 0.25};
  double error, y, slopes[2];
  uat_options* options;
  uat_approximation* search;
  uat_model* model;

  check(uat_options_create(&options));
  check(uat_options_set_double(options, "tolerance", tolerance));
  check(uat_approximation_create(lower, upper, 2, 1, options, &search));
  check(uat_approximate(search, anomalies, NULL, &model));

  check(uat_report_double(model, "max_error", &error));
  check(uat_jacobian(model, x, 1, &y, slopes));
  const double exact = anomaly(x[0], x[1]);
  printf("%d parameters, largest error %.2g\n", (int)uat_parameter_count(model), error);
  printf("E = %.5f, and exactly %.5f\n", y, exact);
  printf("dE/dM = %.4f, and exactly %.4f\n", slopes[0], 1 / (1 - x[1] * cos(exact)));

  uat_destroy(model);
  uat_approximation_destroy(search);
  uat_options_destroy(options);
  return fabs(y - exact) <= tolerance ? EXIT_SUCCESS : EXIT_FAILURE;
}
