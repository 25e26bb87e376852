/* Each rank samples its own strip of a surface, and together they fit one model to all of it.
 *
 *   mpicc -std=c99 fit.c $(pkg-config --cflags --libs uat) -lm && mpirun -n 3 ./a.out
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uat/mpi.h>

enum { SIDE = 24, COLUMNS = 3 };

static double surface(double a, double b) { return sin(3 * a) * exp(-b); }

/* For a call that can fail on one rank alone, while the others go on to wait for it. */
static void check(uat_status status) {
  if (status < 0) {
    fprintf(stderr, "%s\n", uat_last_error());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
}

int main(int argc, char** argv) {
  const double x[2] = {0.4, 0.7};
  const int64_t hidden = 10;
  double table[SIDE * SIDE * COLUMNS], y = NAN, error;
  int64_t rows = 0, all_rows;
  int rank, ranks;
  uat_data* data;
  uat_options* options;
  uat_model* model;

  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  for (int i = SIDE * rank / ranks; i < SIDE * (rank + 1) / ranks; ++i) {
    for (int j = 0; j < SIDE; ++j) {
      double* row = &table[COLUMNS * rows++];
      row[0] = i / (SIDE - 1.0);
      row[1] = j / (SIDE - 1.0);
      row[2] = surface(row[0], row[1]);
    }
  }

  check(uat_data_create(&data));
  check(uat_data_set(data, "inputs", table, rows, 2, COLUMNS));
  check(uat_data_set(data, "targets", table + 2, rows, 1, COLUMNS));
  check(uat_data_set_comm(data, MPI_COMM_WORLD));
  check(uat_options_create(&options));
  check(uat_options_set_string(options, "optimizer", "lm"));
  check(uat_options_set_ints(options, "hidden", &hidden, 1));
  check(uat_options_set_int(options, "iterations", 50));

  /* Every rank gets the same status, so all take the same branch. */
  if (uat_fit(data, NULL, options, &model) < 0) {
    if (rank == 0) fprintf(stderr, "%s\n", uat_last_error());
  } else {
    check(uat_report_int(model, "rows", &all_rows));
    check(uat_report_double(model, "training_rmse", &error));
    check(uat_apply(model, x, 1, &y));
    if (rank == 0) printf("%d ranks, %ld rows, RMSE %.2g\n", ranks, (long)all_rows, error);
  }

  uat_destroy(model);
  uat_options_destroy(options);
  uat_data_destroy(data);
  MPI_Finalize();
  return fabs(y - surface(x[0], x[1])) < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
