// One dense network: an input scaling, layers and an output scaling.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "network/architecture.h"
#include "network/packed.h"
#include "network/scaling.h"

namespace uat {

template <class T>
class RowForm;

// How a network is computed. It is not saved.
struct Settings {
  int threads = 0;  // 0 leaves it to the library
  bool force_gemm = false;
};

// Each setter checks its argument, and changes nothing if it fails.
class Network {
 public:
  Network(Architecture architecture, std::vector<double> parameters, Settings settings = {});
  Network(const Network& other) : Network(other, other.settings_) {}
  Network(const Network& other, Settings settings);
  Network(Network&&) noexcept = default;
  Network& operator=(const Network& other) { return *this = Network(other); }
  Network& operator=(Network&&) noexcept = default;
  ~Network() = default;

  const Architecture& architecture() const { return architecture_; }
  int64_t inputs() const { return architecture_.inputs(); }
  int64_t outputs() const { return architecture_.outputs(); }
  const Settings& settings() const { return settings_; }

  // Whether one row can be computed on the stack.
  bool fits_stack() const { return fits_stack_; }

  // Whether a subnormal input may have an effect that matters, so that it must not be read as zero.
  bool needs_subnormals() const { return needs_subnormals_; }

  template <class T>
  const Packed<T>& packed() const {
    if constexpr (std::is_same_v<T, float>) {
      return floats_;
    } else {
      return doubles_;
    }
  }

  template <class T>
  const RowForm<T>& row_form() const {
    if constexpr (std::is_same_v<T, float>) {
      return *row_forms_.floats;
    } else {
      return *row_forms_.doubles;
    }
  }

  const std::vector<double>& parameters() const { return parameters_; }
  void SetParameters(std::span<const double> parameters);

  const Scaling& input_scaling() const { return input_scaling_; }
  const Scaling& output_scaling() const { return output_scaling_; }
  void SetInputScaling(Scaling scaling);
  void SetOutputScaling(Scaling scaling);

 private:
  struct RowForms {
    std::shared_ptr<const RowForm<float>> floats;
    std::shared_ptr<const RowForm<double>> doubles;
  };

  RowForms RowFormsFor(std::span<const double> parameters, const Scaling& inputs,
                       const Scaling& outputs) const;
  void CheckSubnormals() noexcept;

  Architecture architecture_;
  std::vector<double> parameters_;
  Settings settings_;
  bool fits_stack_;
  bool needs_subnormals_ = false;
  Packed<float> floats_;
  Packed<double> doubles_;
  Scaling input_scaling_;
  Scaling output_scaling_;
  RowForms row_forms_;
};

}  // namespace uat
