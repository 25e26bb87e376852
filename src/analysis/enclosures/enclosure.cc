#include "analysis/enclosures/enclosure.h"

#include "analysis/enclosures/linear_enclosure.h"
#include "analysis/enclosures/taylor_enclosure.h"

namespace uat {

UpperBound NoBound(int64_t inputs) {
  return {.slopes = std::vector(inputs, 0.0), .blame = std::vector(inputs, 0.0)};
}

std::unique_ptr<Enclosure> EnclosureOf(const Network& network) {
  if (TaylorEnclosure::Suits(network.architecture())) {
    return std::make_unique<TaylorEnclosure>(network);
  }
  return std::make_unique<LinearEnclosure>(network);
}

EnclosureWork WorkToEnclose(const Architecture& architecture) {
  return TaylorEnclosure::Suits(architecture) ? TaylorEnclosure::Work(architecture)
                                              : LinearEnclosure::Work(architecture);
}

}  // namespace uat
