#include "analysis/bounds.h"

#include "analysis/branch_and_bound.h"
#include "analysis/piece_search.h"
#include "analysis/scaled_intervals.h"
#include "model/evaluate.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// In multiply-adds. The default is about a second.
constexpr double kDefaultWork = 8e10;
constexpr double kMostWorkForWholeBox = 100 * kDefaultWork;

// Every piece of a wave may hold an extreme, and takes about this many boxes to meet the default
// gap. So the default work grows with the leaves, up to a limit.
constexpr double kBoxesForLeaf = 100;
constexpr double kMostWorkForLeaves = 5 * kDefaultWork;

// Local search gets up to this much, and each search up to this many starts.
constexpr double kExploringWork = kDefaultWork / 10;
constexpr double kMostStarts = 32;

// The searches for the least and the greatest of one output's last-layer values.
template <class Search>
struct Extremes {
  Search least;
  Search greatest;

  Interval Proved() const { return {-least.limit(), greatest.limit()}; }
  Interval Reached() const { return {-least.best_value(), greatest.best_value()}; }
};

// What the two searches found: limits on the last layer's values, and points in the user's units.
struct ExtremesFound {
  Interval proved;
  std::vector<double> least_point;
  std::vector<double> greatest_point;
};

void RequireAffordable(std::string_view what, double least_work) {
  if (least_work <= kMostWorkForWholeBox) return;
  Fail(Fault::kLimitExceeded, "the ", what, " is too large to bound: the undivided box would take ",
       Rounded(least_work / kDefaultWork), " times the default work, and the limit is ",
       kMostWorkForWholeBox / kDefaultWork);
}

int ThreadsForRound(double box_work, const Settings& settings) {
  return ThreadsFor(SearchBudget::kRoundBoxes, SearchBudget::kRoundBoxes * box_work,
                    settings.threads);
}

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

// The user's boxes, of which the undivided one was the first, or else the default work.
SearchBudget BudgetFor(BoundsSettings settings, double default_work, double box_work) {
  if (settings.max_boxes) return {*settings.max_boxes - 1, kUnbounded};
  return {static_cast<int64_t>(default_work / box_work), default_work};
}

// Gives the searches a round each in turn, until none has work to do or the budget is spent.
// `workers` is what a search's rounds run on.
template <class Search, class Workers>
void Narrow(std::vector<Extremes<Search>>& outputs, const Scaling& scaling, double relative_gap,
            SearchBudget budget, const Workers& workers) {
  for (bool spending = true; spending;) {
    const int64_t before = budget.boxes;
    for (int64_t output = 0; output < std::ssize(outputs); ++output) {
      Extremes<Search>& extremes = outputs[output];
      const Interval enough = CloseEnough(scaling[output], extremes.Reached(), relative_gap);
      extremes.least.Round(-enough.low, budget, workers);
      extremes.greatest.Round(enough.high, budget, workers);
    }
    spending = budget.boxes < before;
  }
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
  Narrow(outputs, network.output_scaling(), settings.relative_gap,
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

// Starts all the searches, from one enclosure of each leaf's box.
std::vector<Extremes<PieceSearch>> StartSearches(const Pieces& pieces,
                                                 std::span<const LeafBox> leaves, double work) {
  std::vector<Extremes<PieceSearch>> outputs;
  for (int64_t output = 0; output < pieces.outputs(); ++output) {
    outputs.push_back({{pieces, {output, -1}}, {pieces, {output, 1}}});
  }
  const int threads = ThreadsFor(std::ssize(leaves), work, pieces.settings().threads);
  std::vector<std::vector<std::pair<PieceBound, PieceBound>>> bounds(threads);
  const auto enclose = [&](int64_t index, int worker) {
    const LeafBox& leaf = leaves[index];
    PieceEnclosure enclosure(pieces, leaf, leaf.sides, leaf.borders);
    bounds[worker].clear();
    if (enclosure.empty()) return;
    for (int64_t output = 0; output < pieces.outputs(); ++output) {
      bounds[worker].push_back({enclosure.Bound({output, -1}), enclosure.Bound({output, 1})});
    }
  };
  ParallelInOrder(std::ssize(leaves), threads, enclose, [&](int worker) {
    for (size_t output = 0; output < bounds[worker].size(); ++output) {
      outputs[output].least.Admit(std::move(bounds[worker][output].first));
      outputs[output].greatest.Admit(std::move(bounds[worker][output].second));
    }
  });
  return outputs;
}

// Any search's best point. Limits over a set that may be empty would mislead, so it fails if none
// has one.
std::vector<double> PointInDomain(std::span<const Extremes<PieceSearch>> outputs) {
  bool empty = false;
  for (const Extremes<PieceSearch>& extremes : outputs) {
    for (const PieceSearch* search : {&extremes.least, &extremes.greatest}) {
      if (!search->best_point().empty()) return search->best_point();
      empty |= search->limit() == -kUnbounded;
    }
  }
  if (empty) Fail(Fault::kInvalidArgument, "the box is wholly outside the model's domain");
  Fail(Fault::kLimitExceeded,
       "no point of the box was found in the model's domain; the box may only graze it, or "
       "max_boxes may be too low");
}

std::vector<ExtremesFound> SearchOutputs(const Pieces& pieces, const Sides& box,
                                         BoundsSettings settings) {
  // A bad side is named as the user gave it, and not as a cut leaves it.
  std::vector<Scaling::Column> columns;
  for (const bool logarithmic : pieces.tree().logarithmic_inputs)
    columns.push_back({0, 1, logarithmic});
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

  std::vector<Extremes<PieceSearch>> outputs = StartSearches(pieces, leaves, least_work);
  if (!leaves.empty()) {
    const double box_work = total_box_work / static_cast<double>(leaves.size());
    const double work =
        std::clamp(kBoxesForLeaf * total_box_work, kDefaultWork, kMostWorkForLeaves);
    Narrow(outputs, pieces.output_scaling(), settings.relative_gap,
           BudgetFor(settings, work, box_work), ThreadsForRound(box_work, pieces.settings()));
  }

  const std::vector<double> any = PointInDomain(outputs);
  const auto point = [&](const PieceSearch& search) {
    return search.best_point().empty() ? any : search.best_point();
  };
  std::vector<ExtremesFound> found;
  for (const Extremes<PieceSearch>& extremes : outputs) {
    found.push_back({extremes.Proved(), point(extremes.least), point(extremes.greatest)});
  }
  return found;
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
  for (size_t input = 0; input < box.lower.size(); ++input)
    sides.push_back({box.lower[input], box.upper[input]});
  const std::vector<ExtremesFound> found = model.VisitInner(
      [&](const auto& function) { return SearchOutputs(function, sides, settings); });
  return InUserUnits(model, model.output_scaling(), found);
}

}  // namespace uat
