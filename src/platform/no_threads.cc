// Takes the place of parallel.cc in the run-time library, where the caller runs every task.
#include "platform/interrupt.h"
#include "platform/parallel.h"

namespace uat {

void SetThreadLimit(int /*threads*/) {}

int ThreadLimit() { return 1; }

int ThreadsFor(int64_t /*tasks*/, double /*work*/, int /*limit*/) { return 1; }

void ParallelFor(int64_t tasks, int /*threads*/, Task task) {
  for (int64_t index = 0; index < tasks; ++index) {
    CheckForInterrupt();
    task(index, 0);
  }
}

void ParallelInOrder(int64_t tasks, int threads, Task task, FunctionRef<void(int worker)> commit) {
  ParallelFor(tasks, threads, [&](int64_t index, int worker) {
    task(index, worker);
    commit(worker);
  });
}

}  // namespace uat
