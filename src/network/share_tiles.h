// Sharing a batch's tiles of rows among threads, where no tile's results depend on another's.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "network/forward.h"
#include "platform/parallel.h"

namespace uat {

// Calls visit(worker, first row) for each tile. A tile takes `passes` times the work of evaluating
// it. Each thread's worker is made from the packed layers, the rows of a tile and `arguments`.
template <class Worker, class T, class... Arguments>
void ShareTiles(const Network& network, Matrix<const T> x, int64_t tile_rows, int64_t passes,
                std::type_identity_t<FunctionRef<void(Worker&, int64_t)>> visit,
                const Arguments&... arguments) {
  // In multiply-adds: enough that taking a task costs little beside doing it.
  constexpr double kTaskWork = 500'000;
  const Packed<T>& packed = network.packed<T>();
  const double row_work = packed.row_work() * static_cast<double>(passes);
  const int64_t task_rows = RoundUp(static_cast<int64_t>(kTaskWork / row_work) + 1, tile_rows);
  const int64_t tasks = CeilDivide(x.rows, task_rows);
  const int threads =
      ThreadsFor(tasks, row_work * static_cast<double>(x.rows), network.settings().threads);
  // ForEachWorker would bring the code to move workers, for which the run-time library has no room.
  std::vector<std::optional<Worker>> workers(threads);
  for (auto& worker : workers) worker.emplace(packed, std::min(tile_rows, x.rows), arguments...);
  ParallelFor(tasks, threads, [&](int64_t task, int worker) {
    const ScopedFloatMode mode(BatchMode(network));
    const int64_t end = std::min((task + 1) * task_rows, x.rows);
    for (int64_t first = task * task_rows; first < end; first += tile_rows) {
      visit(*workers[worker], first);
    }
  });
}

}  // namespace uat
