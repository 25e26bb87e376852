/* Prints the state of water at a pressure and an enthalpy, from the model that make_model.py saves,
 * and times the model. Then it finds the pressure again from the density, as a flow solver must.
 *
 *   cc -std=c99 -O2 state.c $(pkg-config --cflags --libs uat) -o state
 *   ./state steam.safetensors 10 2000
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <uat/uat.h>

enum { PRESSURE, ENTHALPY, INPUTS };
enum { TEMPERATURE, DENSITY, OUTPUTS };
enum { PHASES = 3, TIMED_CALLS = 100000 };

/* In the order of make_model.py's labels. */
static const char* const phase_names[PHASES] = {"liquid", "boiling", "vapour"};

static void check(uat_status status) {
  if (status != UAT_OK) {
    fprintf(stderr, "%s\n", uat_last_error());
    exit(EXIT_FAILURE);
  }
}

static double nanoseconds_since(clock_t start) {
  return 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / TIMED_CALLS;
}

/* Changes x[PRESSURE], which starts as a guess, to the pressure that gives this density. */
static int find_pressure(const uat_model* model, double density, double* x) {
  const int64_t unknown = PRESSURE, output = DENSITY;
  int32_t solved;
  check(uat_solve(model, &density, x, 1, &unknown, &output, 1, NULL, x, &solved));
  return solved;
}

static int print_pressure(const uat_model* model, double density, const double* state) {
  double x[INPUTS] = {0, state[ENTHALPY]};
  const clock_t start = clock();
  for (int call = 0; call < TIMED_CALLS; ++call) {
    x[PRESSURE] = 0.95 * state[PRESSURE];
    if (!find_pressure(model, density, x)) {
      fprintf(stderr, "no pressure gives %g kg/m^3; the nearest is %g MPa\n", density, x[PRESSURE]);
      return EXIT_FAILURE;
    }
  }
  printf("pressure     %.6f MPa from that density, starting 5%% off, in %.0f ns\n", x[PRESSURE],
         nanoseconds_since(start));
  return EXIT_SUCCESS;
}

static int print_state(const uat_model* model, const double* x) {
  int32_t inside, phase;
  check(uat_in_domain(model, x, 1, &inside));
  check(uat_region(model, x, 1, &phase));
  if (!inside || phase >= PHASES) {
    fprintf(stderr, "%g MPa and %g kJ/kg are outside the model's domain\n", x[PRESSURE],
            x[ENTHALPY]);
    return EXIT_FAILURE;
  }
  double y[OUTPUTS], slopes[OUTPUTS][INPUTS];
  check(uat_jacobian(model, x, 1, y, &slopes[0][0]));
  printf("phase        %s\n", phase_names[phase]);
  printf("temperature  %.3f K\n", y[TEMPERATURE]);
  printf("density      %.6g kg/m^3\n", y[DENSITY]);
  printf("slope        %.4g kg/m^3 per MPa, at constant enthalpy\n", slopes[DENSITY][PRESSURE]);

  const clock_t start = clock();
  for (int call = 0; call < TIMED_CALLS; ++call) check(uat_apply(model, x, 1, y));
  printf("time         %.0f ns for both values\n", nanoseconds_since(start));
  return print_pressure(model, y[DENSITY], x);
}

int main(int argc, char** argv) {
  if (argc != 4) {
    fprintf(stderr, "usage: state MODEL PRESSURE_MPA ENTHALPY_KJ_PER_KG\n");
    return EXIT_FAILURE;
  }
  uat_model* model;
  check(uat_load(argv[1], &model));
  int status = EXIT_FAILURE;
  if (uat_input_count(model) == INPUTS && uat_output_count(model) == OUTPUTS) {
    const double x[INPUTS] = {strtod(argv[2], NULL), strtod(argv[3], NULL)};
    status = print_state(model, x);
  } else {
    fprintf(stderr, "%s is not a model of two inputs and two outputs\n", argv[1]);
  }
  uat_destroy(model);
  return status;
}
