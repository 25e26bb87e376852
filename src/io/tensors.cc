#include "io/tensors.h"

namespace uat {

void TensorList::AddScaling(std::string_view side, const Scaling& scaling) {
  std::vector<double> shifts;
  std::vector<double> scales;
  std::vector<bool> flags;
  for (const Scaling::Column& column : scaling.columns()) {
    shifts.push_back(column.shift);
    scales.push_back(column.scale);
    flags.push_back(column.logarithmic);
  }
  Copy(Join(side, ".shift"), {std::ssize(shifts)}, shifts);
  Copy(Join(side, ".scale"), {std::ssize(scales)}, scales);
  AddLogarithms(side, flags);
}

void TensorList::AddLogarithms(std::string_view side, const std::vector<bool>& flags) {
  Copy(Join(side, ".logarithmic"), {std::ssize(flags)},
       std::vector<double>(flags.begin(), flags.end()));
}

std::vector<Tensor> TensorList::InFileOrder() const {
  std::vector<Tensor> ordered;
  for (const std::string_view type : {kTensorType<double>, kTensorType<int32_t>}) {
    for (const Tensor& tensor : tensors_) {
      if (tensor.type == type) ordered.push_back(tensor);
    }
  }
  return ordered;
}

TensorSet::TensorSet(const std::vector<Tensor>& tensors) {
  for (const Tensor& tensor : tensors) {
    if (tensors_.emplace(tensor.name, tensor).second) continue;
    Fail(Fault::kInvalidFile, "tensor ", Quoted(tensor.name), " appears twice");
  }
}

std::vector<int64_t> TensorSet::Shape(const std::string& name, size_t rank) const {
  if (!Has(name) || tensors_.at(name).shape.size() != rank) {
    Fail(Fault::kInvalidFile, "there is no tensor ", Quoted(name), " of rank ", rank);
  }
  return tensors_.at(name).shape;
}

std::string_view TensorSet::TakeBytes(const std::string& name, std::string_view type,
                                      const std::vector<int64_t>& shape) {
  if (Shape(name, shape.size()) != shape) {
    Fail(Fault::kInvalidFile, "tensor ", Quoted(name), " must have shape ", Json(shape).Dump());
  }
  if (tensors_.at(name).type != type) {
    Fail(Fault::kInvalidFile, "tensor ", Quoted(name), " is not of type ", type);
  }
  return tensors_.extract(name).mapped().bytes;
}

Scaling TensorSet::TakeScaling(std::string_view side, int64_t count) {
  const std::vector<double> shifts = Take<double>(Join(side, ".shift"), {count});
  const std::vector<double> scales = Take<double>(Join(side, ".scale"), {count});
  const std::vector<bool> flags = TakeLogarithms(side, count);
  std::vector<Scaling::Column> columns;
  for (int64_t index = 0; index < count; ++index) {
    columns.push_back({shifts[index], scales[index], flags[index]});
  }
  return Scaling(std::move(columns));
}

std::vector<bool> TensorSet::TakeLogarithms(std::string_view side, int64_t count) {
  std::vector<bool> flags;
  for (const double flag : Take<double>(Join(side, ".logarithmic"), {count})) {
    if (flag != 0 && flag != 1) Fail(Fault::kInvalidFile, side, ".logarithmic must hold 0 or 1");
    flags.push_back(flag == 1);
  }
  return flags;
}

TensorSet TensorSet::TakeThoseStartingWith(const std::string& prefix) {
  std::vector<Tensor> taken;
  auto entry = tensors_.lower_bound(prefix);
  for (; entry != tensors_.end() && entry->first.starts_with(prefix);
       entry = tensors_.erase(entry)) {
    taken.emplace_back(entry->second).name.erase(0, prefix.size());
  }
  return TensorSet(taken);
}

void TensorSet::DropThoseStartingWith(std::string_view prefix) {
  std::erase_if(tensors_, [&](const auto& entry) { return entry.first.starts_with(prefix); });
}

void TensorSet::RequireEmpty() const {
  if (tensors_.empty()) return;
  Fail(Fault::kInvalidFile, "tensor ", Quoted(tensors_.begin()->first), " is no part of a model");
}

}  // namespace uat
