#include "analysis/bounds.h"

#include "analysis/enclosures/scaled_intervals.h"
#include "analysis/extremes/branch_and_bound.h"
#include "analysis/extremes/extremes.h"
#include "analysis/extremes/piece_enclosure.h"
#include "model/evaluate.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// The local searches together get up to this much work, and each has up to this many starts.
constexpr double kExploringWork = kDefaultWork / 10;
constexpr double kMostStarts = 32;

// The last layer's values whose outputs are within `relative_gap` of the range that was reached.
Interval CloseEnough(const Scaling::Column& column, Interval reached, double relative_gap) {
  if (column.scale == 0) return {-kUnbounded, kUnbounded};
  if (!(reached.Width() > 0)) return reached;
  if (!column.logarithmic) return reached.Widened(relative_gap * reached.Width());
  // The output is monotone in these values. Each end's margin is a share of that end's output.
  const double span = reached.Width() * std::abs(column.scale);
  const double fall = std::min(relative_gap * std::expm1(span), 1.0);
  const double rise = relative_gap * -std::expm1(-span);
  // An output near zero is close enough at once, but its order of magnitude matters too.
  const double down = std::min(relative_gap * span, -std::log1p(-fall)) / std::abs(column.scale);
  const double up = std::log1p(rise) / std::abs(column.scale);
  return column.scale > 0 ? Interval{reached.low - down, reached.high + up}
                          : Interval{reached.low - up, reached.high + down};
}

template <class Search, class Workers>
void NarrowOutputs(std::vector<Extremes<Search>>& outputs, const Scaling& scaling,
                   double relative_gap, SearchBudget budget, const Workers& workers) {
  const auto close_enough = [&](int64_t output, Interval reached) {
    return CloseEnough(scaling[output], reached, relative_gap);
  };
  Narrow(outputs, close_enough, budget, workers);
}

// A search's best point after a last climb, in the user's units.
std::vector<double> FinalPoint(const Scaling& scaling, const Sides& box, BestPoint& best) {
  best.Sharpen();
  std::vector<double> x;
  for (int64_t input = 0; input < std::ssize(box); ++input) {
    x.push_back(
        std::clamp(scaling[input].Unscaled(best.point()[input]), box[input].low, box[input].high));
  }
  return x;
}

// Here and below, the limits are on the last layer's values.
std::vector<ExtremesFound> SearchOutputs(const Network& network, const Sides& box,
                                         BoundsSettings settings) {
  const Sides sides = ScaledSides(network.input_scaling(), box);
  const double searches = 2 * static_cast<double>(network.outputs());
  const auto [enclose_work, bound_work] = WorkToEnclose(network.architecture());
  const double climb_work = BestPoint::ClimbWork(network);
  RequireAffordable("network", enclose_work + searches * (bound_work + 2 * climb_work));
  const double box_work = enclose_work + bound_work;
  const auto starts =
      static_cast<int64_t>(std::clamp(kExploringWork / searches / climb_work, 1.0, kMostStarts));
  std::vector<std::unique_ptr<Enclosure>> enclosures(ThreadsForRound(box_work, network.settings()));
  for (std::unique_ptr<Enclosure>& enclosure : enclosures) enclosure = EnclosureOf(network);

  enclosures[0]->Enclose(sides);
  const auto start = [&](SignedOutput output) {
    BranchAndBound search(network, sides, output, enclosures[0]->Bound(output));
    search.best().Explore(starts);
    return search;
  };
  std::vector<Extremes<BranchAndBound>> outputs;
  for (int64_t output = 0; output < network.outputs(); ++output) {
    outputs.push_back({start({output, -1}), start({output, 1})});
  }
  NarrowOutputs(outputs, network.output_scaling(), settings.relative_gap,
                BudgetFor(settings, kDefaultWork, box_work), enclosures);

  std::vector<ExtremesFound> found;
  for (Extremes<BranchAndBound>& extremes : outputs) {
    std::vector<double> least = FinalPoint(network.input_scaling(), box, extremes.least.best());
    std::vector<double> greatest =
        FinalPoint(network.input_scaling(), box, extremes.greatest.best());
    found.push_back({extremes.Proved(), std::move(least), std::move(greatest)});
  }
  return found;
}

std::vector<Extremes<BoxSearch>> StartSearches(const Pieces& pieces,
                                               std::span<const LeafBox> leaves, double work) {
  std::vector<Extremes<BoxSearch>> outputs;
  for (int64_t output = 0; output < pieces.outputs(); ++output) {
    outputs.push_back({SearchBy<PieceEnclosure>(pieces, SignedOutput{output, -1}),
                       SearchBy<PieceEnclosure>(pieces, SignedOutput{output, 1})});
  }
  const int threads = ThreadsFor(std::ssize(leaves), work, pieces.settings().threads);
  AdmitLeaves(outputs, leaves, threads, [&](const LeafBox& leaf) {
    PieceEnclosure enclosure(pieces, leaf, leaf.sides, leaf.borders);
    std::vector<BoxBound> bounds;
    for (int64_t output = 0; !enclosure.empty() && output < pieces.outputs(); ++output) {
      for (const double sign : {-1, 1}) bounds.push_back(enclosure.Bound({output, sign}));
    }
    return bounds;
  });
  return outputs;
}

std::vector<ExtremesFound> SearchOutputs(const Pieces& pieces, const Sides& box,
                                         BoundsSettings settings) {
  // A bad side is named as the user gave it, and not as a cut leaves it.
  std::vector<Scaling::Column> columns;
  for (const bool logarithmic : pieces.tree().logarithmic_inputs) {
    columns.push_back({0, 1, logarithmic});
  }
  ScaledSides(Scaling(std::move(columns)), box);

  std::vector<LeafBox> leaves;
  double least_work = 0;
  double total_box_work = 0;
  ForEachLeafBox(pieces.tree(), box, [&](LeafBox leaf) {
    const auto [enclose_work, bound_work] = PieceEnclosure::Work(pieces, leaf);
    least_work += enclose_work + 2 * static_cast<double>(pieces.outputs()) * bound_work;
    total_box_work += enclose_work + bound_work;
    if (least_work <= kMostWorkForWholeBox) leaves.push_back(std::move(leaf));
  });
  RequireAffordable("model", least_work);

  std::vector<Extremes<BoxSearch>> outputs = StartSearches(pieces, leaves, least_work);
  if (!leaves.empty()) {
    const double box_work = total_box_work / static_cast<double>(leaves.size());
    const double work = WorkForLeaves(total_box_work);
    NarrowOutputs(outputs, pieces.output_scaling(), settings.relative_gap,
                  BudgetFor(settings, work, box_work),
                  ThreadsForRound(box_work, pieces.settings()));
  }
  return Conclude(outputs);
}

std::vector<ExtremesFound> SearchOutputs(const OutputGroups& groups, const Sides& box,
                                         BoundsSettings settings) {
  std::vector<ExtremesFound> found(groups.outputs());
  for (const OutputGroups::Group& group : groups.all()) {
    std::vector<ExtremesFound> own =
        group.Visit([&](const auto& function) { return SearchOutputs(function, box, settings); });
    for (size_t index = 0; index < own.size(); ++index) {
      found[group.outputs[index]] = std::move(own[index]);
    }
  }
  return found;
}

// Appends a point, and returns the output there.
double AddPoint(const Model& model, int64_t output, const std::vector<double>& x,
                std::vector<double>& points) {
  points.insert(points.end(), x.begin(), x.end());
  return Predictions<double>(model, {x.data(), 1, model.inputs()})[output];
}

Bounds InUserUnits(const Model& model, const Scaling& scaling,
                   std::span<const ExtremesFound> outputs) {
  Bounds bounds;
  for (int64_t output = 0; output < model.outputs(); ++output) {
    const auto& [proved, least, greatest] = outputs[output];
    const bool falls = scaling[output].scale < 0;
    const Interval range = UnscaledRange(scaling[output], proved);
    const double below =
        AddPoint(model, output, falls ? greatest : least, bounds.lowest_point) - range.low;
    const double above =
        range.high - AddPoint(model, output, falls ? least : greatest, bounds.highest_point);
    bounds.low.push_back(range.low);
    bounds.high.push_back(range.high);
    bounds.gap.push_back(std::isfinite(below + above) ? std::max(below, above) : kUnbounded);
  }
  return bounds;
}

}  // namespace

Bounds OutputBounds(const Model& model, const Box& box, BoundsSettings settings) {
  if (model.encoding() != nullptr) {
    Fail(Fault::kUnsupported, "a model with categories, gaps or angles cannot be bounded");
  }
  Sides sides;
  for (size_t input = 0; input < box.lower.size(); ++input) {
    sides.push_back({box.lower[input], box.upper[input]});
  }
  const std::vector<ExtremesFound> found = model.VisitInner(
      [&](const auto& function) { return SearchOutputs(function, sides, settings); });
  return InUserUnits(model, model.output_scaling(), found);
}

}  // namespace uat
