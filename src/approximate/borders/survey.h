// A regional search's first look at its box: which regions there are, and whether the labels make
// sense.
#pragma once

#include "approximate/search.h"

namespace uat {

// Labels the samples from an earlier run and a few thousand new points, and takes a few samples of
// each region. Fails with kInvalidData if no point is inside the domain, or if the labels are
// noise.
Resumable<> SurveyRegions(Search& search);

// Whether labels are noise, if this many of the points that were `tried` have another label a
// billionth of the box away.
bool AreNoise(int64_t changed, int64_t tried);

// The labelled points from `first` on that the model labels wrongly, away from any border.
std::vector<int64_t> Mislabelled(const Search& search, const Model& model, int64_t first = 0);

// Labels the neighbours of some of those, which shows whether a true border is near after all.
Resumable<> LabelAroundMislabelled(Search& search, const Model& model, int64_t first,
                                   int64_t limit);

}  // namespace uat
