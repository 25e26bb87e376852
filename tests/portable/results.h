/* All that a model computes at a fixed set of points, as one list of numbers. */
#ifndef UAT_TESTS_RESULTS_H
#define UAT_TESTS_RESULTS_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uat/uat.h>

/* An accent, Chinese, and a character that takes two units of UTF-16. */
#define UNUSUAL_PATH "mod\xC3\xA8le \xE6\xA8\xA1\xE5\x9E\x8B \xF0\x9F\x93\x88.safetensors"

#define REQUIRE(condition) require(condition, #condition, __LINE__)

static inline void require(int holds, const char* condition, int line) {
  if (holds) return;
  printf("line %d: %s is false. The last error was: %s\n", line, condition, uat_last_error());
  exit(EXIT_FAILURE);
}

static const char* const MODELS[] = {
    UAT_MODELS "/format-1.safetensors", UAT_MODELS "/format-2.safetensors",
    UAT_MODELS "/format-2-encoding.safetensors", UAT_MODELS "/format-2-groups.safetensors",
    UAT_MODELS "/format-2-support.safetensors"};

enum { MODEL_COUNT = sizeof(MODELS) / sizeof(*MODELS), ROWS = 50, MOST_COLUMNS = 5 };
enum { VALUES = ROWS * MOST_COLUMNS, SLOPES = VALUES * MOST_COLUMNS };

/* What a model lacks stays zero. */
typedef struct {
  double values[VALUES], jacobian[SLOPES], hessian[SLOPES * MOST_COLUMNS];
  double deviations[VALUES], low[VALUES], high[VALUES], solutions[VALUES];
  float values32[VALUES], jacobian32[SLOPES];
  int32_t in_domain[ROWS], in_support[ROWS], labels[ROWS], solved[ROWS];
} results;

/* Points of the domain. A category takes its first or last label, as one model has an unfitted one.
 */
static inline void choose_points(const uat_model* model, double* x) {
  const int64_t inputs = uat_input_count(model);
  double lower[MOST_COLUMNS], upper[MOST_COLUMNS];
  REQUIRE(inputs <= MOST_COLUMNS && uat_output_count(model) <= MOST_COLUMNS);
  REQUIRE(uat_get_domain(model, lower, upper) == UAT_OK);
  for (int64_t at = 0; at < ROWS * inputs; ++at) {
    const int64_t input = at % inputs, labels = uat_category_count(model, input);
    const int64_t step = (at * at * 7 + at * 37) % 127 + 1;
    const double least = isfinite(lower[input]) ? lower[input] : -1;
    const double most = isfinite(upper[input]) ? upper[input] : 1;
    x[at] = labels > 0 ? (double)(step % 2 * (labels - 1))
                       : least + (most - least) * (double)step / 128;
  }
}

/* Makes each call on `rows` rows at a time, which must divide ROWS. Free the result. */
static inline results* compute(const uat_model* model, int64_t rows) {
  const int64_t in = uat_input_count(model), out = uat_output_count(model), first_column = 0;
  results* all = calloc(1, sizeof(results));
  double points[VALUES], targets[ROWS], starts[VALUES];
  float points32[VALUES];
  REQUIRE(all != NULL);
  choose_points(model, points);
  for (int64_t at = 0; at < ROWS * in; ++at) {
    points32[at] = (float)points[at];
    starts[at] = at % in == first_column ? NAN : points[at];
  }
  for (int64_t row = 0; row < ROWS; row += rows) {
    const double* x = points + row * in;
    const float* x32 = points32 + row * in;
    const int64_t at = row * out;
    REQUIRE(uat_apply(model, x, rows, all->values + at) == UAT_OK);
    REQUIRE(uat_apply_f32(model, x32, rows, all->values32 + at) == UAT_OK);
    REQUIRE(uat_jacobian(model, x, rows, NULL, all->jacobian + at * in) == UAT_OK);
    REQUIRE(uat_jacobian_f32(model, x32, rows, NULL, all->jacobian32 + at * in) == UAT_OK);
    REQUIRE(uat_hessian(model, x, rows, all->hessian + at * in * in) == UAT_OK);
    REQUIRE(uat_in_domain(model, x, rows, all->in_domain + row) == UAT_OK);
    REQUIRE(uat_region(model, x, rows, all->labels + row) == UAT_OK);
    uat_std(model, x, rows, all->deviations + at);
    uat_interval(model, x, rows, 0.8, all->low + at, all->high + at);
    uat_in_support(model, x, rows, all->in_support + row);
    for (int64_t each = row; each < row + rows; ++each) targets[each] = all->values[each * out];
    REQUIRE(uat_solve(model, targets + row, starts + row * in, rows, &first_column, &first_column,
                      1, NULL, all->solutions + row * in, all->solved + row) == UAT_OK);
  }
  return all;
}

static inline int is_near(double one, double other, double tolerance) {
  if (one == other || (isnan(one) && isnan(other))) return 1;
  return fabs(one - other) <= tolerance * (1 + fabs(other));
}

#define REQUIRE_NEAR(member, tolerance)                                      \
  for (size_t at = 0; at < sizeof(one->member) / sizeof(*one->member); ++at) \
  require(is_near(one->member[at], other->member[at], exact ? 0 : (tolerance)), #member, __LINE__)

/* Equal, or else equal but for rounding. */
static inline void require_same(const results* one, const results* other, int exact) {
  REQUIRE_NEAR(values, 1e-12);
  REQUIRE_NEAR(jacobian, 1e-11);
  REQUIRE_NEAR(hessian, 1e-10);
  REQUIRE_NEAR(deviations, 1e-12);
  REQUIRE_NEAR(low, 1e-12);
  REQUIRE_NEAR(high, 1e-12);
  REQUIRE_NEAR(solutions, 1e-8);
  REQUIRE_NEAR(values32, 1e-4);
  REQUIRE_NEAR(jacobian32, 1e-3);
  REQUIRE_NEAR(in_domain, 0);
  REQUIRE_NEAR(in_support, 0);
  REQUIRE_NEAR(labels, 0);
  REQUIRE_NEAR(solved, 0);
}

#endif
