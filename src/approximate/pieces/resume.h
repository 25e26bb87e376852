// Takes a model of pieces apart again, so that a search can continue from it.
#pragma once

#include <optional>

#include "approximate/borders/label_rule.h"
#include "approximate/pieces/region_cells.h"

namespace uat {

// Whether the model's cells and borders can serve a search of this box.
bool CanResume(const Model& start, const Box& box);

struct ResumedBorders {
  CutTree tree;
  std::vector<LabelRule> rules;  // one for each node
};
ResumedBorders ResumeBorders(const Pieces& start, const Box& box);

// Each cell has its piece, and waits for its check.
CellsByRegion ResumeRegions(const Pieces& start, const Box& box);

}  // namespace uat
