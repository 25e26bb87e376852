// What the searches for bounds on outputs and on slopes share: their budget, and their turns.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "analysis/extremes/box_search.h"
#include "analysis/settings.h"

namespace uat {

// Work is counted in multiply-adds. The default takes about a second.
constexpr double kDefaultWork = 8e10;
constexpr double kMostWorkForWholeBox = 100 * kDefaultWork;

// The searches for the least and the greatest of one quantity.
template <class Search>
struct Extremes {
  Search least;
  Search greatest;

  Interval Proved() const { return {-least.limit(), greatest.limit()}; }
  Interval Reached() const { return {-least.best_value(), greatest.best_value()}; }
};

// What the two searches found, with points in the user's units.
struct ExtremesFound {
  Interval proved;
  std::vector<double> least_point;
  std::vector<double> greatest_point;
};

void RequireAffordable(std::string_view what, double least_work);

int ThreadsForRound(double box_work, const Settings& settings);

// The default work for leaves whose boxes, one of each, take this much together.
double WorkForLeaves(double total_box_work);

// The user's max_boxes, of which the undivided box was the first, or else the default work.
SearchBudget BudgetFor(BoundsSettings settings, double default_work, double box_work);

// Gives the searches a round each in turn, until none has work to do or the budget is spent.
// `close_enough` gives the limits that would do, from a quantity's index and the range that it has
// reached. `workers` is what a search's rounds run on.
template <class Search, class Workers>
void Narrow(std::vector<Extremes<Search>>& quantities,
            FunctionRef<Interval(int64_t index, Interval reached)> close_enough,
            SearchBudget budget, const Workers& workers) {
  while (true) {
    const int64_t before = budget.boxes;
    for (int64_t index = 0; index < std::ssize(quantities); ++index) {
      Extremes<Search>& extremes = quantities[index];
      const Interval enough = close_enough(index, extremes.Reached());
      extremes.least.Round(-enough.low, budget, workers);
      extremes.greatest.Round(enough.high, budget, workers);
    }
    if (budget.boxes == before) return;
  }
}

// Starts all the searches from one enclosure of each leaf's box. `bound_leaf` gives the bounds of
// the least and the greatest of each quantity in turn, or none if no point reaches the leaf.
void AdmitLeaves(std::vector<Extremes<BoxSearch>>& quantities, std::span<const LeafBox> leaves,
                 int threads, FunctionRef<std::vector<BoxBound>(const LeafBox&)> bound_leaf);

// Limits over a set that may be empty would mislead, so this fails if no search has a point.
std::vector<ExtremesFound> Conclude(std::span<const Extremes<BoxSearch>> quantities);

}  // namespace uat
