#include "network/shape.h"

#include <algorithm>

#include "base/error.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Each rule takes a pass over the weights to prove, and units of its own in every layer.
constexpr size_t kMaxShapeRules = 256;

// The places in `sources` of the listed columns.
std::vector<int64_t> PlacesAmong(std::span<const int64_t> sources,
                                 std::span<const int64_t> listed) {
  std::vector<int64_t> places;
  for (int64_t place = 0; place < std::ssize(sources); ++place) {
    if (std::ranges::binary_search(listed, sources[place])) places.push_back(place);
  }
  return places;
}

std::vector<int64_t> RisingIndices(const Json& rule, std::string_view key, int64_t count) {
  std::vector<int64_t> indices = rule.At(key).Ints();
  int64_t last = -1;
  for (const int64_t index : indices) {
    if (index <= last || index >= count) {
      Fail(Fault::kInvalidFile, "its shape has ", index, " under ", Quoted(key),
           "; the indices must rise, from 0 to ", count - 1);
    }
    last = index;
  }
  return indices;
}

}  // namespace

std::vector<int64_t> ShapeRule::Inputs() const {
  std::vector<int64_t> inputs = increasing;
  Append(inputs, decreasing);
  Append(inputs, convex);
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

void Shape::Add(ShapeRule rule) {
  if (rule.outputs.empty() || (!rule.monotone() && rule.convex.empty())) return;
  const auto same = std::ranges::find_if(rules_, [&](const ShapeRule& other) {
    return other.increasing == rule.increasing && other.decreasing == rule.decreasing &&
           other.convex == rule.convex;
  });
  if (same == rules_.end()) {
    if (rules_.size() < kMaxShapeRules) return rules_.push_back(std::move(rule));
    Fail(Fault::kLimitExceeded, "the outputs have more different shapes than the limit of ",
         kMaxShapeRules);
  }
  for (const int64_t output : rule.outputs) {
    same->outputs.insert(std::ranges::upper_bound(same->outputs, output), output);
  }
}

bool Shape::any_convex() const {
  return std::ranges::any_of(rules_, [](const ShapeRule& rule) { return !rule.convex.empty(); });
}

bool Shape::IsConvexIn(int64_t input) const {
  return std::ranges::any_of(rules_, [&](const ShapeRule& rule) {
    return std::ranges::binary_search(rule.convex, input);
  });
}

Shape Shape::OnInputs(std::span<const int64_t> sources) const {
  Shape shape;
  for (const ShapeRule& rule : rules_) {
    shape.Add({rule.outputs, PlacesAmong(sources, rule.increasing),
               PlacesAmong(sources, rule.decreasing), PlacesAmong(sources, rule.convex)});
  }
  return shape;
}

Shape Shape::OnOutputs(std::span<const int64_t> sources) const {
  Shape shape;
  for (ShapeRule rule : rules_) {
    rule.outputs = PlacesAmong(sources, rule.outputs);
    shape.Add(std::move(rule));
  }
  return shape;
}

Json Describe(const Shape& shape) {
  Json::Array rules;
  for (const ShapeRule& rule : shape.rules()) {
    rules.emplace_back(Json::Object{{"outputs", rule.outputs},
                                    {"increasing", rule.increasing},
                                    {"decreasing", rule.decreasing},
                                    {"convex", rule.convex}});
  }
  return rules;
}

Shape ParseShape(const Json& description, int64_t inputs, int64_t outputs) {
  Shape shape;
  std::vector<bool> has_rule(outputs);
  for (const Json& entry : description.Items()) {
    ShapeRule rule{
        RisingIndices(entry, "outputs", outputs), RisingIndices(entry, "increasing", inputs),
        RisingIndices(entry, "decreasing", inputs), RisingIndices(entry, "convex", inputs)};
    for (const int64_t output : rule.outputs) {
      if (has_rule[output]) Fail(Fault::kInvalidFile, "its shape lists output ", output, " twice");
      has_rule[output] = true;
    }
    shape.Add(std::move(rule));
  }
  return shape;
}

}  // namespace uat
