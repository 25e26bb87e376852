// See evaluate.c.
#include <iostream>
#include <string>
#include <uat/uat.hpp>
#include <vector>

namespace {

template <class T>
void Print(const uat::Model& model, const std::vector<T>& x) {
  for (const double value : model.apply(x)) std::cout << value << '\n';
  for (const double slope : model.jacobian(x)) std::cout << slope << '\n';
}

template <class T>
void PrintUncertainties(const uat::Model& model, const std::vector<T>& x, double level) {
  const auto [low, high] = model.interval(x, level);
  for (const std::vector<T>& values : {model.std(x), low, high}) {
    for (const double value : values) std::cout << value << '\n';
  }
  for (const int32_t inside : model.in_support(x)) std::cout << inside << '\n';
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2) return 1;
  const uat::Model model = uat::Model::load(arguments[1]);
  std::vector<double> x;
  for (std::string word; std::cin >> word;) x.push_back(std::stod(word));  // which may be "nan"
  std::cout.precision(17);
  Print(model, x);
  Print(model, std::vector<float>(x.begin(), x.end()));
  for (const int32_t label : model.region(x)) std::cout << label << '\n';
  for (const int32_t inside : model.in_domain(x)) std::cout << inside << '\n';
  std::cout << model.piece_count() << '\n';
  if (count > 2) {
    PrintUncertainties(model, x, std::stod(arguments[2]));
    PrintUncertainties(model, std::vector<float>(x.begin(), x.end()), std::stod(arguments[2]));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
