// The tensors of a model file, on their way out and on their way in.
#pragma once

#include <cstring>
#include <list>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/safetensors.h"
#include "network/scaling.h"

namespace uat {

class TensorList {
 public:
  // It starts the names of the tensors that are added from now on.
  void SetPrefix(std::string prefix) { prefix_ = std::move(prefix); }

  // `values` must outlast the list.
  void Borrow(std::string_view name, std::vector<int64_t> shape, std::span<const double> values) {
    Add(name, kTensorType<double>, std::move(shape), Bytes(values));
  }
  // Copies doubles or 32-bit integers. A tensor with no values is left out.
  template <class T>
  void Copy(std::string_view name, std::vector<int64_t> shape, const std::vector<T>& values) {
    if (values.empty()) return;
    Add(name, kTensorType<T>, std::move(shape), copies_.emplace_back(Bytes(std::span(values))));
  }
  // SIDE.shift, SIDE.scale and SIDE.logarithmic.
  void AddScaling(std::string_view side, const Scaling& scaling);
  void AddLogarithms(std::string_view side, const std::vector<bool>& flags);

  // The doubles come first, which aligns every tensor.
  std::vector<Tensor> InFileOrder() const;

 private:
  template <class T>
  static std::string_view Bytes(std::span<const T> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
  }
  void Add(std::string_view name, std::string_view type, std::vector<int64_t> shape,
           std::string_view bytes) {
    tensors_.push_back({Join(prefix_, name), std::string(type), std::move(shape), bytes});
  }

  std::string prefix_;
  std::vector<Tensor> tensors_;
  std::list<std::string> copies_;
};

// Hands out each tensor once, so that none goes unread. Every failure is kInvalidFile.
class TensorSet {
 public:
  explicit TensorSet(const std::vector<Tensor>& tensors);

  bool Has(const std::string& name) const { return tensors_.contains(name); }
  std::vector<int64_t> Shape(const std::string& name, size_t rank) const;

  template <class T>
  void MoveTo(std::vector<T>& values, const std::string& name, const std::vector<int64_t>& shape) {
    const std::string_view bytes = TakeBytes(name, kTensorType<T>, shape);
    const size_t before = values.size();
    values.resize(before + bytes.size() / sizeof(T));
    std::memcpy(values.data() + before, bytes.data(), bytes.size());
  }
  template <class T>
  std::vector<T> Take(const std::string& name, const std::vector<int64_t>& shape) {
    std::vector<T> values;
    MoveTo(values, name, shape);
    return values;
  }
  Scaling TakeScaling(std::string_view side, int64_t count);
  std::vector<bool> TakeLogarithms(std::string_view side, int64_t count);

  // Their names lose the prefix.
  TensorSet TakeThoseStartingWith(const std::string& prefix);
  void DropThoseStartingWith(std::string_view prefix);
  void RequireEmpty() const;

 private:
  std::string_view TakeBytes(const std::string& name, std::string_view type,
                             const std::vector<int64_t>& shape);

  std::map<std::string, Tensor> tensors_;
};

}  // namespace uat
