// Fits each region with pieces, by raising their degree where the function is smooth and halving
// their cells where it is not.
//
// This is hp-refinement (Gui and Babuška, 1986). In each round every open cell is given the samples
// that it lacks (cell_sampler.h) and fitted (cell_fit.h). One that passes takes the lowest degree
// that does, and is then checked on fresh points. One that fails is raised or halved
// (level_choice.h), and its samples serve again. The error falls geometrically with the number
// of parameters, even beside a singular point, and a fit is one linear solve. But the cells
// multiply with every input, and the pieces do not quite meet at the seams.
#pragma once

#include "approximate/borders/borders.h"
#include "approximate/pieces/cell_fit.h"
#include "approximate/pieces/cell_sampler.h"
#include "approximate/pieces/refinement_budget.h"
#include "approximate/pieces/refinement_rules.h"
#include "approximate/pieces/region_cells.h"

namespace uat {

class Refinement {
 public:
  // See CellFitter for the last two.
  Refinement(Search& search, const Borders& borders, Coordinates coordinates, double noise_ratio);

  const CellsByRegion& regions() const { return regions_; }
  const Scaling& output_scaling() const { return fitter_.coordinates().outputs; }

  // Starts from these cells and their pieces, which stay for as long as they pass on fresh points.
  void Adopt(CellsByRegion regions);

  // See RefinementBudget.
  void ExpectWidth(int64_t width) { budget_.ExpectWidth(width); }

  // Takes in the samples that have arrived since the last call. False if one of them does not suit
  // the outputs' logarithms, so that all must be done again.
  bool Absorb();
  // After the model of the pieces has failed its check: opens the cells that are to blame.
  void Reopen(const Misfit& misfit);

  // Whether any cell is open or waits for its check.
  bool HasWork() const;
  bool HasStuckCells() const;
  // One round. Gives a reason to stop, if there is one.
  Resumable<std::optional<StopReason>> Step();

  // The pieces that the goal would take, if the search gave up for that reason.
  std::optional<double> pieces_needed() const { return pieces_needed_; }

 private:
  // A cell that this round works on.
  struct Job {
    int32_t label;
    int32_t index;
    uint64_t seed = 0;
    std::vector<Point> points{};
    std::optional<CellFit> fit{};
  };

  RegionCell& CellOf(const Job& job) { return regions_.at(job.label).cells[job.index]; }
  std::vector<Job> ChooseJobs(double aim);
  double AimOfRound() const;
  void InParallel(std::vector<Job>& jobs, FunctionRef<void(Job&)> work);
  void FitOrCheck(Job& job, double aim);
  double FreshRatio(const Job& job, const RegionCell& cell) const;
  void Apply(const Job& job, double aim);
  void Halve(const Job& job, int64_t input);
  std::optional<StopReason> ReasonToStop(const std::vector<Job>& jobs);
  int64_t CellCount() const;

  Search& search_;
  const Borders& borders_;
  CellFitter fitter_;
  CellSampler sampler_;
  RefinementBudget budget_;
  CellsByRegion regions_;
  double aim_;  // for a cell's worst ratio at its own samples
  int failed_checks_ = 0;
  int64_t absorbed_ = 0;
  std::vector<RoundRecord> rounds_;
  std::optional<double> pieces_needed_;
};

}  // namespace uat
