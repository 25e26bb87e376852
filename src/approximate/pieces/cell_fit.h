// Fits one cell's piece to its samples, and says what to do next (level_choice.h).
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "approximate/pieces/chebyshev_tail.h"
#include "approximate/pieces/level_choice.h"
#include "approximate/pieces/local_network.h"
#include "approximate/pieces/sine_fit.h"
#include "approximate/search.h"

namespace uat {

struct CellFit : LevelChoice {
  std::shared_ptr<const LocalNetwork> network;
  double ratio;            // the worst at the cell's samples
  int64_t roughest_input;  // along which to halve the cell, if the fit failed
  double work;             // multiply-adds
};

class CellFitter {
 public:
  // The outputs are fitted in the search's present coordinates. `noise_ratio` is the function's.
  CellFitter(const Search& search, Coordinates coordinates, double noise_ratio);
  CellFitter(const CellFitter&) = delete;
  CellFitter& operator=(const CellFitter&) = delete;

  const Coordinates& coordinates() const { return coordinates_; }
  const std::vector<int64_t>& degrees() const { return degrees_; }
  int64_t SamplesFor(int64_t level) const;
  int64_t Units(int64_t level) const { return bases_[level].units(); }

  // In unit coordinates. Each level's is the start of the next one's.
  std::vector<Point> Design(int64_t level) const {
    return {design_.begin(), design_.begin() + SamplesFor(level)};
  }
  // Whether a cell that has few samples should be sampled at exactly its design, with none of them
  // standing in. That takes about a third more evaluations, and a small share of the time.
  bool PrefersWholeDesign() const { return !solvers_.empty(); }

  // The highest level up to this one that these many samples can bear, or -1.
  int64_t AffordableLevel(int64_t level, int64_t samples) const;

  // A piece that is this sample's value all over.
  std::shared_ptr<const LocalNetwork> Constant(int64_t sample) const;

  // At this level or, if that brings the worst ratio down to `aim`, at the lowest that does. `box`
  // holds the samples. Any number of threads may call this at once.
  CellFit Fit(const Box& box, std::vector<int64_t> samples, int64_t level, double aim) const;

  // The input along which halving the box helps most, by fitting the halves to these samples, or -1
  // if those are too few.
  int64_t BestInputToHalve(const Box& box, std::span<const int64_t> samples, int64_t level,
                           double aim) const;

  // The piece's worst slope among those that are known at these samples, which the box holds.
  std::optional<SlopeError> WorstSlope(const LocalNetwork& piece, const Box& box,
                                       std::span<const int64_t> samples) const;

 private:
  FitPoints Gather(const Space& cell, const Scaling& inputs,
                   std::span<const int64_t> samples) const;
  SineFit FitLevel(int64_t level, const FitPoints& points, const std::vector<Point>& units,
                   int64_t on_design, double aim) const;
  const DesignSolver& SolverFor(int64_t level) const;
  int64_t PutDesignFirst(const Space& cell, int64_t level, std::vector<int64_t>& samples) const;
  int64_t RoughestInput(int64_t level, const SineFit& fit) const;

  const Search& search_;
  Coordinates coordinates_;
  double noise_ratio_;
  double resolution_;
  std::vector<int64_t> inputs_;
  std::vector<int64_t> degrees_;
  std::vector<SineBasis> bases_;      // one for each degree
  std::vector<ChebyshevTail> tails_;  // of those
  std::vector<Point> design_;
  // Empty, or one for each degree, made when it is first needed.
  mutable std::vector<std::optional<DesignSolver>> solvers_;
  mutable std::mutex solvers_mutex_;
};

}  // namespace uat
