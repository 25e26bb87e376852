#include "approximate/check/compass.h"

#include <algorithm>

#include "approximate/pieces/piece_cell.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Pieces all stop at about the same error, so many more peaks are about as high as the highest.
constexpr int64_t kMostClimbs = 16;
constexpr int64_t kMostClimbsOnPieces = 64;
// The climbs start from among this many of the worst samples.
constexpr int64_t kCandidates = 1000;

// A climb starts with steps of a few gaps between the samples.
constexpr double kLargestRadius = 0.6;
constexpr double kRadiusOverSpacing = 3;
// About how many samples a piece has for each of its units.
constexpr double kSamplesForPieceUnit = 3;
// After a round that finds nothing worse, the radius is divided by this.
constexpr double kShrinking = 2.5;
// A step also moves along another input by up to this share of the radius, unless that input is
// beyond this place, where it stays on its face.
constexpr double kSidewaysShare = 0.4;
constexpr double kPlaceOfFace = 0.999;
// A piece's cell may reach a little past the part that it was fitted on.
constexpr double kReachOfPiece = 1.1;

double FirstRadius(double samples, int64_t dimensions) {
  return std::min(kLargestRadius,
                  kRadiusOverSpacing * std::pow(samples, -1 / static_cast<double>(dimensions)));
}

}  // namespace

CompassSearches::Climb CompassSearches::StartAt(const Model& model, int64_t sample) const {
  const Space& space = search_.space;
  const int32_t piece = PieceAt(model, search_.samples.x().Row(sample));
  if (piece < 0) {
    const auto samples = static_cast<double>(search_.samples.size());
    return {space, piece, sample, FirstRadius(samples, space.dimensions())};
  }
  const PieceTree& tree = model.pieces()->tree();
  const auto units =
      static_cast<double>(tree.bases[tree.pieces[piece].basis].architecture.outputs());
  return {CellOfPiece(*model.pieces(), piece, space, kReachOfPiece), piece, sample,
          FirstRadius(kSamplesForPieceUnit * units, space.dimensions())};
}

CompassSearches::CompassSearches(Search& search, const Model& model, std::span<const double> ratios,
                                 int64_t evaluations)
    : search_(search) {
  const int64_t in_climb = kCompassRounds * std::max<int64_t>(1, 2 * search.space.dimensions());
  const int64_t count = std::clamp<int64_t>(
      evaluations / in_climb, 1, model.pieces() == nullptr ? kMostClimbs : kMostClimbsOnPieces);
  const Matrix<const double> x = search.samples.x();
  for (const int64_t sample : LargestFirst(ratios, kCandidates)) {
    if (std::ssize(climbs_) == count) break;
    Climb climb = StartAt(model, sample);
    const Point unit = climb.space.ToUnit(x.Row(sample));
    const bool crowded = std::ranges::any_of(climbs_, [&](const Climb& other) {
      return other.piece == climb.piece &&
             MaxNorm(Moved(climb.space.ToUnit(x.Row(other.sample)), -1, unit)) < climb.radius;
    });
    if (!crowded) climbs_.push_back(std::move(climb));
  }
}

// Each moves to the worst of the points just tried, or else shrinks. Then it tries a step each way
// along each input, with a little of another input in it so as to follow a ridge.
std::vector<Point> CompassSearches::Advance(std::span<const double> ratios) {
  std::vector<Point> points;
  Random& random = search_.random;
  for (Climb& climb : climbs_) {
    const int64_t before = climb.sample;
    for (const Point& point : climb.tried) {
      const int64_t sample = search_.samples.Find(point);
      if (sample >= 0 && ratios[sample] > ratios[climb.sample]) climb.sample = sample;
    }
    if (!climb.tried.empty() && climb.sample == before) climb.radius /= kShrinking;
    const Point centre = climb.space.ToUnit(search_.samples.x().Row(climb.sample));
    climb.tried.clear();
    for (int64_t attempt = 0; attempt < 2 * std::ssize(centre); ++attempt) {
      Point unit = centre;
      unit[attempt / 2] += (attempt % 2 == 0 ? 1 : -1) * climb.radius * (0.5 + random.Uniform());
      double& other = unit[random.Below(std::ssize(unit))];
      const bool on_face = std::abs(other) >= kPlaceOfFace;
      if (!on_face) other += kSidewaysShare * climb.radius * (2 * random.Uniform() - 1);
      climb.tried.push_back(climb.space.FromUnit(unit));
    }
    Append(points, climb.tried);
  }
  return points;
}

}  // namespace uat
