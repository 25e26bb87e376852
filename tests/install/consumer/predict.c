/* Loads what round_trip.c saved, and predicts. The run-time library is enough for this. */
#include <stdio.h>
#include <stdlib.h>
#include <uat/uat.h>

int main(void) {
  const double point = 0.5;
  double value = 0;
  uat_model* model = NULL;
  if (uat_load("parabola.safetensors", &model) < 0 || uat_apply(model, &point, 1, &value) < 0) {
    fprintf(stderr, "%s\n", uat_last_error());
  }
  uat_destroy(model);
  return value > 0.249 && value < 0.251 ? EXIT_SUCCESS : EXIT_FAILURE;
}
