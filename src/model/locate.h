// Where a row lies in a model. None of these allocates.
#pragma once

#include <span>

#include "model/model.h"

namespace uat {

// Each row's piece, or -1 if it has no value. A model without pieces is piece 0.
template <class T>
void PieceIndices(const Model& model, Matrix<const T> x, std::span<int32_t> indices);

// Each row's label, which is negative if it has no piece.
template <class T>
void RegionLabels(const Model& model, Matrix<const T> x, std::span<int32_t> labels);

// 1 for each row that is in the box and has a piece, and else 0.
template <class T>
void InDomain(const Model& model, Matrix<const T> x, std::span<int32_t> inside);

}  // namespace uat
