#include "approximate/pieces/refinement.h"

#include <algorithm>

#include "base/vectors.h"
#include "model/evaluate.h"
#include "platform/parallel.h"

namespace uat {
namespace {

// A cell passes with this share of the goal at its own samples, and with kFreshOverAim times that
// at fresh ones. A higher aim gives slightly fewer pieces, and more that fail their check.
constexpr double kCellAim = 0.3;
constexpr double kFreshOverAim = 1.7;
// If the model's check keeps failing, the errors peak sharply between the samples, as at a kink,
// and many cells are in the same state. Then the aim of all is lowered (any_crease).
constexpr double kTightening = 0.7;
constexpr double kLeastCellAim = 0.1;

// A fit that is far off can point to the wrong input again and again, as when the function is steep
// only at one face. So after this many cuts in a row along one input, the next is chosen by fitting
// the halves.
constexpr int kMostUntestedCuts = 3;

// Under a caller's cap the goal may be out of reach, so the cells are brought down together, by
// this factor at a time. Otherwise they aim straight at the goal, which takes fewer samples.
constexpr double kGainInStage = 1000;

// Of the progress that remains. Nobody knows how many rounds will follow.
constexpr double kProgressOfRound = 0.05;

}  // namespace

Refinement::Refinement(Search& search, const Borders& borders, Coordinates coordinates,
                       double noise_ratio)
    : search_(search),
      borders_(borders),
      fitter_(search, std::move(coordinates), noise_ratio),
      sampler_(search, borders, fitter_),
      budget_(search, borders),
      aim_(kCellAim) {}

void Refinement::Adopt(CellsByRegion regions) {
  regions_ = std::move(regions);
  for (auto& [label, region] : regions_) {
    for (RegionCell& cell : region.cells) {
      if (!cell.network) continue;
      budget_.Add(*cell.network);
      const int64_t units = cell.network->basis->architecture.outputs();
      while (cell.level + 1 < std::ssize(fitter_.degrees()) && fitter_.Units(cell.level) < units) {
        ++cell.level;
      }
    }
  }
}

bool Refinement::Absorb() {
  const SampleStore& samples = search_.samples;
  for (; absorbed_ < samples.size(); ++absorbed_) {
    const std::span<const double> x = samples.x().Row(absorbed_);
    const int32_t label = search_.LabelOfSample(absorbed_);
    if (label < 0 || search_.chords.IsAuxiliary(absorbed_)) continue;
    for (int64_t output = 0; output < samples.outputs(); ++output) {
      if (output_scaling()[output].logarithmic && samples.y()[absorbed_][output] <= 0) return false;
    }
    if (!regions_.contains(label)) {
      RegionCell root{.network = fitter_.Constant(absorbed_),
                      .level = FirstLevel(fitter_.degrees())};
      budget_.Add(*root.network);
      regions_.emplace(label, RegionCells{CutTree(search_.space.box()), {std::move(root)}});
    }
    if (borders_.IsNear(x)) continue;
    RegionCells& region = regions_.at(label);
    RegionCell& cell = region.cells[region.tree.Locate(x)];
    cell.samples.push_back(absorbed_);
    if (!cell.extent.lower.empty() && !cell.extent.Contains(x)) {
      cell.extent = BoundingBox({cell.extent.lower, cell.extent.upper, ToPoint(x)});
    }
  }
  return true;
}

void Refinement::Reopen(const Misfit& misfit) {
  if (++failed_checks_ > 1) aim_ = std::max(kLeastCellAim, kTightening * aim_);
  for (auto& [label, region] : regions_) {
    for (RegionCell& cell : region.cells) {
      for (const int64_t sample : cell.samples) {
        // A sample on the wrong side of a border is no fault of the piece.
        if (cell.state != RegionCell::kChecked || misfit.ratios[sample] <= kFreshOverAim * aim_ ||
            borders_.LabelOf(search_.samples.x().Row(sample)) != label) {
          continue;
        }
        cell.state = RegionCell::kOpen;
        cell.ratio = misfit.ratios[sample];
      }
    }
  }
}

bool Refinement::HasWork() const {
  return std::ranges::any_of(regions_, [](const auto& region) {
    return std::ranges::any_of(region.second.cells, [](const RegionCell& cell) {
      return cell.state < RegionCell::kChecked;
    });
  });
}

bool Refinement::HasStuckCells() const {
  return std::ranges::any_of(regions_, [](const auto& region) {
    return std::ranges::count(region.second.cells, RegionCell::kStuck, &RegionCell::state) > 0;
  });
}

int64_t Refinement::CellCount() const {
  int64_t count = 0;
  for (const auto& [label, region] : regions_) count += (region.tree.size() + 1) / 2;
  return count;
}

double Refinement::AimOfRound() const {
  const ApproximationSettings& settings = search_.settings;
  if (!settings.max_evaluations && !settings.max_parameters && !settings.allowance.max_seconds) {
    return aim_;
  }
  double worst = 0;
  for (const auto& [label, region] : regions_) {
    for (const RegionCell& cell : region.cells) {
      if (cell.state == RegionCell::kOpen && std::isfinite(cell.ratio))
        worst = std::max(worst, cell.ratio);
    }
  }
  return std::max(aim_, worst / kGainInStage);
}

// The worst come first, in case the evaluations run out. Checks wait until the goal is in sight.
std::vector<Refinement::Job> Refinement::ChooseJobs(double aim) {
  std::vector<Job> jobs;
  for (const auto& [label, region] : regions_) {
    for (int32_t index = 0; index < region.tree.size(); ++index) {
      const RegionCell& cell = region.cells[index];
      const bool due = aim > aim_ ? cell.state == RegionCell::kOpen && cell.ratio > aim
                                  : cell.state < RegionCell::kChecked;
      if (due) jobs.push_back({label, index, search_.random.Bits()});
    }
  }
  std::ranges::stable_sort(jobs, std::greater(), [&](const Job& job) { return CellOf(job).ratio; });
  return jobs;
}

void Refinement::InParallel(std::vector<Job>& jobs, FunctionRef<void(Job&)> work) {
  const int threads =
      ThreadsFor(std::ssize(jobs), std::numeric_limits<double>::max(), search_.monitor.threads());
  ParallelFor(std::ssize(jobs), threads, [&](int64_t index, int /*worker*/) {
    search_.monitor.Check();
    work(jobs[index]);
  });
}

// The piece's worst ratio at the job's points.
double Refinement::FreshRatio(const Job& job, const RegionCell& cell) const {
  const SampleStore& samples = search_.samples;
  std::vector<int64_t> fresh;
  std::vector<double> x;
  for (const Point& point : job.points) {
    if (samples.Find(point) < 0 || search_.labels.At(point).value_or(job.label) != job.label)
      continue;
    fresh.push_back(samples.Find(point));
    Append(x, point);
  }
  const std::vector<double> y = Predictions<double>(
      cell.network->AsModel(output_scaling()), {x.data(), std::ssize(fresh), samples.inputs()});
  const std::optional<SlopeError> slope = fitter_.WorstSlope(*cell.network, cell.extent, fresh);
  double worst = slope ? slope->Ratio() : 0;
  for (size_t entry = 0; entry < y.size(); ++entry) {
    const int64_t output = entry % samples.outputs();
    const double value = samples.y()[fresh[entry / samples.outputs()]][output];
    worst = std::max(worst, search_.goal.Ratio(output, y[entry], value));
  }
  return worst;
}

// A cell that fails its check is fitted again at once, now with those points.
void Refinement::FitOrCheck(Job& job, double aim) {
  RegionCell& cell = CellOf(job);
  if (cell.state == RegionCell::kFitted &&
      FreshRatio(job, cell) <= kFreshOverAim * cell.share_of_aim * aim_) {
    cell.state = RegionCell::kChecked;
    return;
  }
  const int64_t level = fitter_.AffordableLevel(cell.level, std::ssize(cell.samples));
  if (level < 0) return;
  job.fit = fitter_.Fit(cell.extent, cell.samples, level, aim);
  if (job.fit->verdict == CellFit::kHalve && job.fit->roughest_input == cell.cut_input &&
      cell.repeated_cuts >= kMostUntestedCuts) {
    const int64_t input = fitter_.BestInputToHalve(cell.extent, cell.samples, level, aim);
    if (input >= 0) job.fit->roughest_input = input;
  }
}

void Refinement::Apply(const Job& job, double aim) {
  RegionCell& cell = CellOf(job);
  if (cell.state == RegionCell::kChecked) return;
  // With too few samples to fit, it keeps the piece that it has. The check will tell.
  if (!job.fit) {
    cell.state = RegionCell::kChecked;
    return;
  }
  const CellFit& fit = *job.fit;
  budget_.Spend(fit.work);
  cell.ratio = fit.ratio;
  cell.share_of_aim = fit.share_of_aim;
  cell.state = RegionCell::kOpen;
  if (!budget_.Replace(*cell.network, *fit.network)) {
    cell.state = RegionCell::kStuck;
    return;
  }
  cell.network = fit.network;
  if (fit.verdict == CellFit::kPassed) {
    if (aim > aim_) return;  // it has passed only this stage
    cell.state = RegionCell::kFitted;
    cell.level = fit.level;
  } else if (fit.verdict == CellFit::kAtFloor) {
    cell.state = RegionCell::kStuck;
  } else if (fit.verdict == CellFit::kRaiseDegree && fit.level == cell.level) {
    ++cell.level;
  } else {
    Halve(job, fit.roughest_input);
  }
}

void Refinement::Halve(const Job& job, int64_t input) {
  RegionCells& region = regions_.at(job.label);
  const double threshold = search_.space.Part(CellOf(job).extent).scaling()[input].Unscaled(0);
  if (!region.tree.CanCut(job.index, input, threshold)) {
    CellOf(job).state = RegionCell::kStuck;
    return;
  }
  region.tree.Cut(job.index, input, threshold);
  const RegionCell parent =
      std::exchange(CellOf(job), {.state = RegionCell::kChecked, .network = nullptr});
  region.cells.resize(region.tree.size(),
                      {.network = parent.network,
                       .level = FirstLevel(fitter_.degrees()),
                       .ratio = parent.ratio,
                       .cut_input = input,
                       .repeated_cuts = parent.cut_input == input ? parent.repeated_cuts + 1 : 1});
  budget_.Add(*parent.network);
  for (const int64_t sample : parent.samples) {
    region.cells[region.tree.Locate(search_.samples.x().Row(sample))].samples.push_back(sample);
  }
}

std::optional<StopReason> Refinement::ReasonToStop(const std::vector<Job>& jobs) {
  if (budget_.out_of_parameters()) return StopReason::kParameterLimit;
  if (!HasWork()) return std::nullopt;
  if (search_.Spare() == 0) return StopReason::kEvaluationLimit;
  if (budget_.IsWorkSpent()) return StopReason::kEffortSpent;
  std::vector<double> ratios;
  for (const Job& job : jobs) {
    if (job.fit && job.fit->verdict == CellFit::kHalve)
      ratios.push_back(job.fit->ratio_at_top_degree);
  }
  if (ratios.empty()) return std::nullopt;
  rounds_.push_back({CellCount(), Quantile(ratios, 0.5)});
  const std::optional<double> projected = ProjectedCells(rounds_, aim_);
  if (!projected || !ShouldGiveUp(*projected, CellCount(), budget_.ShareSpent()))
    return std::nullopt;
  pieces_needed_ = projected;
  return StopReason::kStalled;
}

Resumable<std::optional<StopReason>> Refinement::Step() {
  const double aim = AimOfRound();
  std::vector<Job> jobs = ChooseJobs(aim);
  InParallel(jobs, [&](Job& job) {
    RegionCell& cell = CellOf(job);
    const Box& whole = regions_.at(job.label).tree[job.index].box;
    job.points = sampler_.ChoosePoints(job.label, whole, cell, job.seed);
  });
  // Cells whose points the evaluations do not reach stay as they are.
  std::vector<Point> points;
  size_t served = 0;
  const int64_t affordable = CeilDivide(search_.Spare(), search_.slope_goal.EvaluationsAtPoint());
  for (; served < jobs.size() && std::ssize(points) < affordable; ++served) {
    Append(points, jobs[served].points);
  }
  jobs.erase(jobs.begin() + served, jobs.end());
  co_await search_.Evaluate(std::move(points));
  std::vector<WantedChord> chords;
  for (const Job& job : jobs) Append(chords, sampler_.ChooseChords(CellOf(job), job.points));
  co_await SampleChords(search_, std::move(chords));
  if (!Absorb()) co_return std::nullopt;

  search_.monitor.BeginStage("refining", kProgressOfRound, 1);
  InParallel(jobs, [&](Job& job) { FitOrCheck(job, aim); });
  for (const Job& job : jobs) Apply(job, aim);
  co_return ReasonToStop(jobs);
}

}  // namespace uat
