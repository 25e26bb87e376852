// The choice between pieces and one network, for a caller who leaves the form to uat.
//
// Pieces gain digits quickly, but their number grows as a power of the inputs. A network's cost
// hardly grows with the inputs, but it ends at about six digits. So few inputs or many digits go to
// pieces first, and the rest to a network first, and each has a try if the other fails. When pieces
// succeed, one network still gets a short try at the same goal, since it has no seams. Regions in
// many inputs get a network each.
#pragma once

#include "approximate/findings.h"

namespace uat {

struct FormEvidence {
  int64_t dimensions;
  double resolution;  // the goal, beside the function's spread
  int64_t equations;  // the values and slopes that one output can have
};

// For a function that has borders.
bool RegionsGetNetworks(const FormEvidence& evidence);
bool PiecesComeFirst(const FormEvidence& evidence);
// Whether each form is worth a try after the other has failed.
bool PiecesMayHelp(const FormEvidence& evidence);
bool NetworkMayHelp(const FormEvidence& evidence);

Resumable<StopReason> FindAnyForm(Search& search, Findings& findings);

}  // namespace uat
