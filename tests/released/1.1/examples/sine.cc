// Trains a network on sin(x), saves it, and evaluates the saved copy in float.
//
//   c++ -std=c++17 sine.cc $(pkg-config --cflags --libs uat)
#include <cmath>
#include <cstdio>
#include <uat/uat.hpp>
#include <vector>

int main() try {
  std::vector<double> x, target;
  for (int i = -32; i <= 32; ++i) {
    x.push_back(i / 10.0);
    target.push_back(std::sin(x.back()));
  }

  uat::Model model({1, 16, 1}, {{"activation", "tanh"}, {"output_bias", true}});
  std::vector<double> velocity(model.parameters().size());
  for (int step = 0; step < 5000; ++step) {
    model.sgd_step(model.grad(x, target).gradient, 0.02, 0.9, velocity);
  }
  model.save("sine.safetensors");

  const uat::Model saved = uat::Model::load("sine.safetensors");
  const float angle = 1;
  float sine = 0;
  saved.apply(&angle, 1, &sine);
  std::printf("sin(1) = %.4f, and the network gives %.4f\n", std::sin(angle), sine);
  return std::abs(sine - std::sin(angle)) < 0.03F ? 0 : 1;
} catch (const uat::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
