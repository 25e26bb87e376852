// A program's own constructors may use the static run-time, though they come before it in the link.
#include <uat/uat.hpp>

#include <array>
#include <cmath>

namespace {

double Evaluate() {
  const uat::Model model = uat::Model::load(UAT_MODELS "/format-1.safetensors");
  const std::array<double, 3> x = {1, 1, 1};
  std::array<double, 3> y{};
  model.apply(x.data(), 1, y.data());
  return y[0];
}

const double early = Evaluate();

}  // namespace

int main() { return std::isfinite(early) && early == Evaluate() ? 0 : 1; }
