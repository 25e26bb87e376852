#include "base/vectors.h"
#include "io/function_tensors.h"
#include "model/support.h"

namespace uat {
namespace {

constexpr std::string_view kSupportPrefix = "optional.support.";

// The columns of "coordinates", and of "scaling".
constexpr int64_t kCoordinateFields = 4;
constexpr int64_t kCoordinateNumbers = 3;

void AddCoordinates(const std::vector<SupportCoordinate>& coordinates, TensorList& tensors) {
  std::vector<int32_t> fields;
  std::vector<double> numbers;
  for (const SupportCoordinate& each : coordinates) {
    fields.insert(fields.end(), {static_cast<int32_t>(each.input), each.kind, each.has_gaps ? 1 : 0,
                                 static_cast<int32_t>(each.level)});
    numbers.insert(numbers.end(), {each.start, each.shift, each.inverse_scale});
  }
  tensors.Copy("coordinates", {std::ssize(coordinates), kCoordinateFields}, fields);
  tensors.Copy("scaling", {std::ssize(coordinates), kCoordinateNumbers}, numbers);
}

std::vector<SupportCoordinate> TakeCoordinates(TensorSet& tensors) {
  const int64_t count = tensors.Shape("coordinates", 2)[0];
  const auto all_fields = tensors.Take<int32_t>("coordinates", {count, kCoordinateFields});
  const auto all_numbers = tensors.Take<double>("scaling", {count, kCoordinateNumbers});
  std::vector<SupportCoordinate> coordinates;
  for (int64_t index = 0; index < count; ++index) {
    const int32_t* fields = &all_fields[index * kCoordinateFields];
    const double* numbers = &all_numbers[index * kCoordinateNumbers];
    if (fields[1] < 0 || fields[1] > SupportCoordinate::kLabel) {
      Fail(Fault::kInvalidFile, "the support has a coordinate of the unknown kind ", fields[1]);
    }
    coordinates.push_back({fields[0], static_cast<SupportCoordinate::Kind>(fields[1]),
                           fields[2] != 0, fields[3], numbers[0], numbers[1], numbers[2]});
  }
  return coordinates;
}

// The rows of a tensor with this many columns, of which there may be `most`.
std::vector<std::vector<double>> TakeSupportRows(TensorSet& tensors, const std::string& name,
                                                 int64_t columns, int64_t most) {
  const int64_t count = tensors.Shape(name, 2)[0];
  if (count > most) Fail(Fault::kInvalidFile, "the support's ", name, " must be at most ", most);
  const std::vector<double> values = tensors.Take<double>(name, {count, columns});
  std::vector<std::vector<double>> rows;
  for (auto first = values.begin(); first != values.end(); first += columns) {
    rows.emplace_back(first, first + columns);
  }
  return rows;
}

}  // namespace

void AddTensors(const Support& support, TensorList& tensors) {
  const Support::Parts& parts = support.parts();
  const int64_t size = std::ssize(parts.coordinates);
  tensors.SetPrefix(std::string(kSupportPrefix));
  AddCoordinates(parts.coordinates, tensors);
  std::vector<double> boxes;
  for (const Box& box : parts.boxes) {
    Append(boxes, box.lower);
    Append(boxes, box.upper);
  }
  tensors.Copy("boxes", {std::ssize(parts.boxes), 2 * size}, boxes);
  tensors.Copy("reach", {1}, std::vector{parts.reach});
  std::vector<double> slabs;
  for (const Slab& slab : parts.slabs) {
    Append(slabs, slab.direction);
    slabs.insert(slabs.end(), {slab.lower, slab.upper});
  }
  tensors.Copy("slabs", {std::ssize(parts.slabs), size + 2}, slabs);
  for (int64_t index = 0; const LabelCombinations& table : parts.combinations) {
    const std::string name = Join("combinations.", index++);
    tensors.Copy(name + ".inputs", {std::ssize(table.inputs)},
                 std::vector<int32_t>(table.inputs.begin(), table.inputs.end()));
    tensors.Copy(name + ".keys", {std::ssize(table.keys)}, table.keys);
  }
  tensors.SetPrefix("");
}

std::shared_ptr<const Support> TakeSupport(const Model& model, TensorSet& tensors) {
  TensorSet own = tensors.TakeThoseStartingWith(std::string(kSupportPrefix));
  if (!own.Has("coordinates")) return nullptr;
  Support::Parts parts{};
  parts.coordinates = TakeCoordinates(own);
  const int64_t size = std::ssize(parts.coordinates);
  for (const auto& row : TakeSupportRows(own, "boxes", 2 * size, kMaxSupportBoxes)) {
    parts.boxes.push_back({{row.begin(), row.begin() + size}, {row.begin() + size, row.end()}});
  }
  parts.reach = own.Take<double>("reach", {1})[0];
  if (own.Has("slabs")) {
    for (const auto& row : TakeSupportRows(own, "slabs", size + 2, kMaxSlabs)) {
      parts.slabs.push_back({{row.begin(), row.begin() + size}, row[size], row[size + 1]});
    }
  }
  for (int64_t index = 0; own.Has(Join("combinations.", index, ".inputs")); ++index) {
    const auto take = [&](std::string_view part) {
      const std::string name = Join("combinations.", index, ".", part);
      return own.Take<int32_t>(name, own.Shape(name, 1));
    };
    const std::vector<int32_t> inputs = take("inputs");
    parts.combinations.push_back({{inputs.begin(), inputs.end()}, take("keys")});
  }
  return std::make_shared<Support>(std::move(parts), model);
}

}  // namespace uat
