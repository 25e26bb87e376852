// bench_solve MODEL ROWS: finds input 0 from output 1, a row at a time on one thread. ROWS is a
// file of doubles, with a target and then a start for each row. Prints a line each for a value with
// its Jacobian, for uat_solve, and for the loop of Newton steps that a caller would otherwise
// write: the best mean nanoseconds, and the rows that failed.
#include <uat/uat.hpp>

#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <functional>

namespace {

constexpr int kRepeats = 15;
constexpr int kNewtonSteps = 20;
constexpr double kNewtonTolerance = 1e-12;

struct Query {
  double target;
  std::array<double, 2> start;
};

struct Method {
  std::function<bool(const Query&)> succeeds;
  double best = HUGE_VAL;
  int failures = 0;
};

void Compare(const uat::Model& model, const std::vector<Query>& queries) {
  const uat::Model::Domain domain = model.domain();
  const uat::Model::System system{{0}, {1}};
  std::array<double, 2> x, y;
  std::array<double, 4> slopes;
  const auto differentiate = [&](const Query& query) {
    model.jacobian(query.start.data(), 1, y.data(), slopes.data());
    return true;
  };
  const auto solve = [&](const Query& query) {
    int32_t solved = 0;
    return model.solve(&query.target, query.start.data(), 1, system, x.data(), &solved);
  };
  const auto newton = [&](const Query& query) {
    x = query.start;
    for (int step = 0; step < kNewtonSteps; ++step) {
      model.jacobian(x.data(), 1, y.data(), slopes.data());
      if (std::abs(y[1] - query.target) <= kNewtonTolerance * query.target) return true;
      x[0] = std::clamp(x[0] + (query.target - y[1]) / slopes[2], domain.lower[0], domain.upper[0]);
    }
    return false;
  };

  std::array<Method, 3> methods = {{{differentiate}, {solve}, {newton}}};
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    for (Method& method : methods) {
      method.failures = 0;
      const std::clock_t start = std::clock();  // CPU time, which a busy machine hardly changes
      for (const Query& query : queries) method.failures += method.succeeds(query) ? 0 : 1;
      const double time = 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      method.best = std::min(method.best, time / static_cast<double>(queries.size()));
    }
  }
  for (const Method& method : methods) std::printf("%g %d\n", method.best, method.failures);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: bench_solve MODEL ROWS");
    const uat::Model model = uat::Model::load(argv[1]);
    if (model.input_count() != 2 || model.output_count() != 2) {
      throw std::runtime_error("the model must have two inputs and two outputs");
    }
    std::vector<Query> queries;
    std::ifstream file(argv[2], std::ios::binary);
    for (Query query; file.read(reinterpret_cast<char*>(&query), sizeof(query));) {
      queries.push_back(query);
    }
    if (queries.empty()) throw std::runtime_error("there are no rows");
    Compare(model, queries);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
  }
}
