// A fit's rows with other inputs or other targets, so that the default fit can work on those, and
// its networks can then be made to read and give the originals.
#pragma once

#include <optional>
#include <vector>

#include "fit/default/default_fit.h"

namespace uat {

// The rows that a fit trains on, and any that the caller has held out.
struct FitRows {
  Samples training;
  std::optional<Samples> validation;

  // The trial with new layers and columns, moved onto these tables. They must have the same rows as
  // its own.
  Trial Adopt(Trial trial, Stack stack, const std::vector<int64_t>& columns) const;
};

class DerivedTable {
 public:
  // Fills a row of new columns from a row of the old, in the layers' coordinates.
  using Map = FunctionRef<void(std::span<const double> from, std::span<double> to)>;

  // It starts with the original values, and their slopes at this weight. With a weight of 0 it has
  // no slopes, which is required if any columns are to be replaced.
  DerivedTable(const FitRows& original, double slope_weight);
  DerivedTable(const DerivedTable&) = delete;
  DerivedTable& operator=(const DerivedTable&) = delete;

  // The new columns are not scaled again.
  void ReplaceInputs(int64_t columns, Map map);
  void ReplaceTargets(int64_t columns, Map map);

  FitRows rows() const;

 private:
  struct Part {
    Samples original;
    Observations observations;
    std::vector<double> inputs{};
    std::vector<double> targets{};
  };

  std::vector<Part> parts_;  // the training rows, then any validation rows
  Coordinates coordinates_;
  std::vector<int64_t> columns_;
};

// The choice with each of its trials changed.
Choice Transformed(Choice choice, FunctionRef<Trial(const Trial&)> change);

}  // namespace uat
