// bench_one_row REPEATS: times calls on one row through the shared library, and prints Markdown
// tables: the value beside Eigen code for the same shape, the Jacobian beside forward differences,
// and rows that could make subnormal numbers beside an ordinary one.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>

#include "bench/eigen_network.h"
#include "capi/samples.h"

namespace {

using Widths = std::vector<int64_t>;

// The calls go round these rows, which stay in the first-level cache.
constexpr int64_t kRows = 64;
// Short samples are likelier to find a shared machine quiet, so each repeat takes several.
constexpr std::chrono::microseconds kSample{200};
constexpr int kSamplesInRepeat = 4;
// The kernels were tuned on the first shapes of EigenShapes, and not on the others.
constexpr size_t kTunedShapes = 5;

template <class T>
constexpr const char* kPrecision = std::is_same_v<T, float> ? "float32" : "float64";

std::string Name(const Widths& widths) {
  std::string name;
  for (const int64_t width : widths) name += std::to_string(width) + "-";
  name.pop_back();
  return name;
}

void PrintHeader(const std::string& title, const std::vector<const char*>& columns) {
  std::printf("\n### %s\n\n|", title.c_str());
  for (const char* column : columns) std::printf(" %s |", column);
  std::printf("\n| --- |");
  for (size_t column = 1; column < columns.size(); ++column) std::printf(" ---: |");
  std::printf("\n");
}

// Takes one sample, and gives the nanoseconds for a call.
using Contender = std::function<double()>;

// call(row, the row after it).
Contender Timed(auto call) {
  return [call, calls = int64_t{1}]() mutable {
    const auto start = std::chrono::steady_clock::now();
    for (int64_t index = 0; index < calls; ++index)
      call(index & (kRows - 1), (index + 1) & (kRows - 1));
    const std::chrono::duration<double, std::nano> elapsed =
        std::chrono::steady_clock::now() - start;
    const double each = elapsed.count() / static_cast<double>(calls);
    if (elapsed < kSample) calls *= 2;
    return each;
  };
}

// The contenders take turns. Gives each one's best time.
std::vector<double> Race(std::vector<Contender> contenders, int repeats) {
  std::vector<double> best(contenders.size(), HUGE_VAL);
  for (int sample = 0; sample < repeats * kSamplesInRepeat; ++sample) {
    for (size_t index = 0; index < best.size(); ++index)
      best[index] = std::min(best[index], contenders[index]());
  }
  return best;
}

template <class T>
auto WithUat(const uat::Model& model) {
  return [handle = model.get()](const T* x, T* y, int64_t rows = 1) {
    if constexpr (std::is_same_v<T, float>) {
      uat_apply_f32(handle, x, rows, y);
    } else {
      uat_apply(handle, x, rows, y);
    }
  };
}

// Rows with room for a model's inputs or its outputs.
template <class T>
class Rows {
 public:
  explicit Rows(const Widths& widths)
      : stride_(std::max(widths.front(), widths.back())),
        x_(Uniform<T>(kRows * stride_, 1)),
        y_(x_.size()),
        chain_(x_) {}

  Contender Independent(auto apply) {
    return Timed([apply, x = x_.data(), y = y_.data(), stride = stride_](int64_t row, int64_t) {
      apply(x + row * stride, y + row * stride);
    });
  }
  // Each call's outputs replace the first inputs of the next.
  Contender Chained(auto apply) {
    return Timed([apply, x = chain_.data(), stride = stride_](int64_t row, int64_t next) {
      apply(x + row * stride, x + next * stride);
    });
  }

  void RequireSameResults(auto first, auto second) const {
    std::vector<T> one(stride_), other(stride_);
    for (int64_t row = 0; row < kRows; ++row) {
      first(&x_[row * stride_], one.data());
      second(&x_[row * stride_], other.data());
      if (std::ranges::equal(one, other, [](T a, T b) { return std::abs(a - b) < 1e-4; })) continue;
      std::fprintf(stderr, "The contenders do not compute the same function.\n");
      std::exit(EXIT_FAILURE);
    }
  }

 private:
  int64_t stride_;
  std::vector<T> x_, y_, chain_;
};

// With a shift and a scale for each input and output, as a fitted model has.
uat::Model Scaled(uat::Model model) {
  const auto scaling = [](int64_t count) {
    return uat::Model::Scaling{Uniform(count, 2), Uniform(count, 3, 0.5, 2), {}};
  };
  model.set_input_scaling(scaling(model.input_count()));
  model.set_output_scaling(scaling(model.output_count()));
  return model;
}

// Prints a line, and gives the product of its two ratios.
template <class T>
double CompareWithEigen(const Widths& widths, int repeats) {
  const uat::Model model = SampleModel(widths), scaled = Scaled(model);
  Rows<T> rows(widths);
  std::vector<Contender> contenders;
  const auto enter = [&](auto apply) {
    contenders.push_back(rows.Independent(apply));
    contenders.push_back(rows.Chained(apply));
  };
  enter(WithUat<T>(model));
  enter(WithUat<T>(scaled));
  const std::vector<EigenNetwork<T>> peers = EigenNetworks<T>(widths, model.parameters());
  for (const EigenNetwork<T>& peer : peers) {
    const auto with_eigen = [apply = peer.apply, layers = peer.layers.get()](const T* x, T* y) {
      apply(layers, x, y);
    };
    rows.RequireSameResults(WithUat<T>(model), with_eigen);
    enter(with_eigen);
  }
  const std::vector<double> times = Race(contenders, repeats);
  double product = 1;
  std::printf("| %s |", Name(widths).c_str());
  for (const int chained : {0, 1}) {
    const double ours = times[chained], eigen = std::min(times[4 + chained], times[6 + chained]);
    std::printf(" %.1f | %.1f | %.1f | %.2f |", ours, times[2 + chained], eigen, eigen / ours);
    product *= eigen / ours;
  }
  std::printf("\n");
  return product;
}

template <class T>
void CompareValues(int repeats) {
  PrintHeader(std::string("One row from C in ") + kPrecision<T> + ", tanh, ns",
              {"Widths", "uat", "scaled", "Eigen", "Eigen / uat", "chained: uat", "scaled", "Eigen",
               "Eigen / uat"});
  const std::vector<Widths> shapes = EigenShapes();
  double products[] = {1, 1};
  for (size_t index = 0; index < shapes.size(); ++index) {
    products[index < kTunedShapes ? 0 : 1] *= CompareWithEigen<T>(shapes[index], repeats);
  }
  std::printf(
      "\nThe geometric mean of the ratios is %.2f for the first %zu shapes, and %.2f for the "
      "others.\n",
      std::pow(products[0], 0.5 / kTunedShapes), kTunedShapes,
      std::pow(products[1], 0.5 / static_cast<double>(shapes.size() - kTunedShapes)));
}

template <class T>
void CompareJacobians(int repeats) {
  PrintHeader(std::string("One row's Jacobian from C in ") + kPrecision<T> + ", tanh, scaled, ns",
              {"Widths", "value", "with Jacobian", "differences", "Jacobian / value",
               "Jacobian / differences"});
  std::vector<Widths> shapes = EigenShapes();
  shapes.insert(
      shapes.end(),
      {{4, 32, 210}, {4, 32, 32, 300}, {1, 64, 64, 30}, {40, 16, 300}, {64, 128, 128, 64}});
  for (const Widths& widths : shapes) {
    const uat::Model model = Scaled(SampleModel(widths));
    const int64_t inputs = widths.front(), outputs = widths.back();
    // Forward differences take one batch, with a row for the point and one for each input.
    const std::vector<T> points = Uniform<T>((inputs + 1) * inputs, 1);
    std::vector<T> results((inputs + 1) * outputs);
    const auto with_jacobian = [handle = model.get(), jacobian = results.data()](const T* x, T* y) {
      if constexpr (std::is_same_v<T, float>) {
        uat_jacobian_f32(handle, x, 1, y, jacobian);
      } else {
        uat_jacobian(handle, x, 1, y, jacobian);
      }
    };
    const auto differences = [&](const T*, T*) {
      WithUat<T>(model)(points.data(), results.data(), inputs + 1);
    };
    Rows<T> rows(widths);
    const std::vector<double> times =
        Race({rows.Independent(WithUat<T>(model)), rows.Independent(with_jacobian),
              rows.Independent(differences)},
             repeats);
    std::printf("| %s | %.1f | %.1f | %.0f | %.2f | %.2f |\n", Name(widths).c_str(), times[0],
                times[1], times[2], times[1] / times[0], times[1] / times[2]);
  }
}

void CompareSubnormals(int repeats) {
  PrintHeader("One row near the subnormal numbers: 8-64-1 in float32, sigmoid",
              {"Case", "ns", "over an ordinary row"});
  constexpr int64_t kInputs = 8, kUnits = 64;
  const uat::Model ordinary = SampleModel({kInputs, kUnits, 1}, "sigmoid");
  uat::Model saturated = ordinary, tiny = ordinary;
  std::vector<double> parameters = ordinary.parameters();
  std::fill_n(&parameters[kInputs * kUnits], kUnits, -85);
  saturated.set_parameters(parameters);
  parameters = ordinary.parameters();
  for (double& parameter : parameters) parameter *= 1e-37;
  tiny.set_parameters(parameters);

  const std::vector<float> usual = Uniform<float>(kInputs, 1), subnormal(kInputs, 1e-40F);
  float y = 0;
  const auto timed = [&](const uat::Model& model, const std::vector<float>& x) {
    return Timed([&](int64_t, int64_t) { uat_apply_f32(model.get(), x.data(), 1, &y); });
  };
  const std::vector<double> times = Race({timed(ordinary, usual), timed(saturated, usual),
                                          timed(ordinary, subnormal), timed(tiny, usual)},
                                         repeats);
  const char* const cases[] = {"ordinary", "biases of -85", "inputs of 1e-40",
                               "parameters times 1e-37"};
  for (size_t index = 0; index < times.size(); ++index) {
    std::printf("| %s | %.1f | %.2f |\n", cases[index], times[index], times[index] / times[0]);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return EXIT_FAILURE;
  const int repeats = std::stoi(argv[1]);
  uat::set_num_threads(1);
  CompareValues<float>(repeats);
  CompareValues<double>(repeats);
  CompareJacobians<float>(repeats);
  CompareJacobians<double>(repeats);
  CompareSubnormals(repeats);
}
