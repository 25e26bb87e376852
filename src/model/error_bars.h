// A model's standard deviations and intervals, from its spread or its measured error.
//
// Each fails with kUnsupported, and the reason, if the model has neither. One row that fits the
// stack takes no allocation.
#pragma once

#include <utility>

#include "model/model.h"

namespace uat {

template <class T>
void StandardDeviations(const Model& model, ConstMatrix<T> x, Matrix<T> deviations);

// Also fails unless the level is between 0 and 1, and the held-out rows were enough to back it.
template <class T>
void Intervals(const Model& model, ConstMatrix<T> x, double level, Matrix<T> low, Matrix<T> high);

// The same two for one row, in the caller's floating-point modes. They do nothing and return false
// if the call above is needed, to allocate or to fail.
template <class T>
bool StandardDeviationRow(const Model& model, const T* x, T* deviations) noexcept;
template <class T>
bool IntervalRow(const Model& model, const T* x, double level, T* low, T* high) noexcept;

// The ends, which may be infinite, that an output's intervals stay within.
std::pair<double, double> LimitsOfIntervals(const Model& model, int64_t output) noexcept;

void RequireErrorBars(const Model& model);

}  // namespace uat
