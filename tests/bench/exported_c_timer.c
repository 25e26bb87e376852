/* The loops that exported_c.py times. Each calls a function through a pointer, on rows that stay
 * in the first-level cache, and gives the nanoseconds for one call. */
#include <stddef.h>
#include <stdint.h>
#include <time.h>

struct rows {
  int64_t count; /* a power of two */
  int64_t x_bytes, y_bytes;
  const char* x;
  char* y;
  char* jacobian; /* null for the value alone */
};

typedef void exported_value(const void* x, void* y);
typedef void exported_jacobian(const void* x, void* y, void* jacobian);
typedef int library_value(const void* model, const void* x, int64_t rows, void* y);
typedef int library_jacobian(const void* model, const void* x, int64_t rows, void* y,
                             void* jacobian);

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

/* A null model means that the function is an exported one. */
double nanoseconds(void (*function)(void), const void* model, struct rows rows, int64_t calls) {
  const double start = now();
  for (int64_t call = 0; call < calls; ++call) {
    const char* const x = rows.x + (call & (rows.count - 1)) * rows.x_bytes;
    char* const y = rows.y + (call & (rows.count - 1)) * rows.y_bytes;
    if (model == NULL && rows.jacobian == NULL) {
      ((exported_value*)function)(x, y);
    } else if (model == NULL) {
      ((exported_jacobian*)function)(x, y, rows.jacobian);
    } else if (rows.jacobian == NULL) {
      ((library_value*)function)(model, x, 1, y);
    } else {
      ((library_jacobian*)function)(model, x, 1, y, rows.jacobian);
    }
  }
  return (now() - start) / (double)calls;
}
