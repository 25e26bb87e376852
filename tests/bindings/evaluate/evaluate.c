/* evaluate MODEL [LEVEL]: reads 7 rows of 3 inputs, and prints the 2 outputs of each and then their
 * Jacobians, first computed in double and then in float. Then it prints each row's label, a 1 or 0
 * for whether each is in the domain, and the number of pieces. With a level, it goes
 * on to the standard deviations, the intervals' low and high ends and the support, in double and
 * then in float. Each language has such a program. */
#include <stdio.h>
#include <stdlib.h>
#include <uat/uat.h>

enum { ROWS = 7, INPUTS = 3, OUTPUTS = 2 };
enum { VALUES = ROWS * OUTPUTS, RESULTS = VALUES + VALUES * INPUTS };

static int print_uncertainties(const uat_model* model, const double* x, const float* x32,
                               double level) {
  double bars[3][VALUES];
  float bars32[3][VALUES];
  int32_t near[ROWS], near32[ROWS];
  if (uat_std(model, x, ROWS, bars[0]) < 0 ||
      uat_interval(model, x, ROWS, level, bars[1], bars[2]) < 0 ||
      uat_in_support(model, x, ROWS, near) < 0 || uat_std_f32(model, x32, ROWS, bars32[0]) < 0 ||
      uat_interval_f32(model, x32, ROWS, level, bars32[1], bars32[2]) < 0 ||
      uat_in_support_f32(model, x32, ROWS, near32) < 0) {
    fprintf(stderr, "%s\n", uat_last_error());
    return 1;
  }
  for (int i = 0; i < 3 * VALUES; ++i) printf("%.17g\n", bars[i / VALUES][i % VALUES]);
  for (int i = 0; i < ROWS; ++i) printf("%d\n", (int)near[i]);
  for (int i = 0; i < 3 * VALUES; ++i) printf("%.17g\n", bars32[i / VALUES][i % VALUES]);
  for (int i = 0; i < ROWS; ++i) printf("%d\n", (int)near32[i]);
  return 0;
}

int main(int count, char** arguments) {
  double x[ROWS * INPUTS], results[RESULTS];
  float x32[ROWS * INPUTS], results32[RESULTS];
  int32_t places[2 * ROWS];
  uat_model* model = NULL;
  for (int i = 0; i < ROWS * INPUTS; ++i) {
    if (scanf("%lf", &x[i]) != 1) return 1;
    x32[i] = (float)x[i];
  }
  if (count < 2 || uat_load(arguments[1], &model) < 0 || uat_apply(model, x, ROWS, results) < 0 ||
      uat_jacobian(model, x, ROWS, NULL, results + VALUES) < 0 ||
      uat_apply_f32(model, x32, ROWS, results32) < 0 ||
      uat_jacobian_f32(model, x32, ROWS, NULL, results32 + VALUES) < 0 ||
      uat_region(model, x, ROWS, places) < 0 || uat_in_domain(model, x, ROWS, places + ROWS) < 0) {
    fprintf(stderr, "%s\n", uat_last_error());
    return 1;
  }
  for (int i = 0; i < RESULTS; ++i) printf("%.17g\n", results[i]);
  for (int i = 0; i < RESULTS; ++i) printf("%.17g\n", results32[i]);
  for (int i = 0; i < 2 * ROWS; ++i) printf("%d\n", (int)places[i]);
  printf("%d\n", (int)uat_piece_count(model));
  const int failed = count > 2 && print_uncertainties(model, x, x32, strtod(arguments[2], NULL));
  uat_destroy(model);
  return failed;
}
