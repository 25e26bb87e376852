// From the search's trees to a model.
#pragma once

#include "approximate/borders/borders.h"
#include "approximate/combinations.h"
#include "approximate/pieces/region_cells.h"

namespace uat {

// Below each leaf of the borders' tree goes the part of its region's tree that lies in that cell.
// If that leaves one piece and no labels to keep, the model is plain. With `combinations`, the
// pieces give those in place of the outputs.
Model AssemblePieces(const Search& search, const Borders& borders, const CellsByRegion& regions,
                     const Scaling& outputs, const std::optional<Combinations>& combinations);

}  // namespace uat
