// The strategy for regions in many inputs: one trained network for each.
//
// Halving cells gains little in more than a few inputs. So once the borders are found
// (borders/borders.h), each region gets a plain search of its own (region_search.h), whose points
// are moved into the region. The networks become the pieces of one model, and a region that fails
// that model's check is searched again, from its last network. This keeps a network's low cost in
// many inputs, and also its limit of about six digits. The time grows with the number of regions.
#pragma once

#include "approximate/search.h"

namespace uat {

// It continues from the search's start, where that has one piece for a region.
Resumable<StopReason> FindRegionNetworks(Search& search);

}  // namespace uat
