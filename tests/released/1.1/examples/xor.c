/* Trains sigmoid(x*a + b)*c on XOR, with mean absolute error and SGD with momentum.
 *
 *   cc -std=c99 xor.c $(pkg-config --cflags --libs uat) -lm
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uat/uat.h>

enum { ROWS = 4, PARAMETERS = 8, STEPS = 1000 };

static void check(uat_status status) {
  if (status < 0) {
    fprintf(stderr, "%s\n", uat_last_error());
    exit(EXIT_FAILURE);
  }
}

int main(void) {
  const int64_t widths[] = {2, 2, 1};
  const double x[ROWS * 2] = {0, 0, 0, 1, 1, 0, 1, 1};
  const double target[ROWS] = {0, 1, 1, 0};
  /* Two units learn XOR from only some starts. This is the one that the JAX package uat drew. */
  const double start[PARAMETERS] = {
      0.9628006815910339,   0.15530678629875183,  /* a, first input */
      -0.26144343614578247, 0.8988869786262512,   /* a, second input */
      1.2636864185333252,   -0.04230239614844322, /* b */
      0.21635691821575165,  -0.5267853140830994,  /* c */
  };
  double gradient[PARAMETERS], velocity[PARAMETERS] = {0}, y[ROWS], largest_error = 0;
  uat_model* model;
  uat_options* options;

  check(uat_create(widths, 3, NULL, &model));
  check(uat_set_parameters(model, start));
  check(uat_options_create(&options));
  check(uat_options_set_string(options, "loss", "mae"));

  for (int step = 0; step < STEPS; ++step) {
    check(uat_grad(model, x, target, ROWS, options, NULL, gradient));
    check(uat_sgd_step(model, gradient, 0.1, 0.9, velocity));
  }

  check(uat_apply(model, x, ROWS, y));
  for (int row = 0; row < ROWS; ++row) {
    printf("%g xor %g = %9.6f\n", x[2 * row], x[2 * row + 1], y[row]);
    largest_error = fmax(largest_error, fabs(y[row] - target[row]));
  }
  printf("largest error %.6f\n", largest_error);

  uat_options_destroy(options);
  uat_destroy(model);
  return largest_error < 0.1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
