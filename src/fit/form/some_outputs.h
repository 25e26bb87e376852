// A table with only some of its outputs. Their targets and slopes are copied, and the rest
// borrowed.
#pragma once

#include <list>
#include <vector>

#include "fit/data.h"
#include "fit/settings.h"

namespace uat {

class SomeOutputs {
 public:
  // The data must outlast this.
  SomeOutputs(const Data& data, const FitSettings& settings, std::span<const int64_t> outputs);
  SomeOutputs(const SomeOutputs&) = delete;
  SomeOutputs& operator=(const SomeOutputs&) = delete;

  const Data& data() const { return data_; }
  const FitSettings& settings() const { return settings_; }

 private:
  void Narrow(Table& table, int64_t all_outputs, std::span<const int64_t> outputs);

  Data data_;
  FitSettings settings_;
  std::list<std::vector<double>> copies_;
};

}  // namespace uat
