#include "fit/form/selection_by_output.h"

#include <algorithm>
#include <limits>
#include <map>

#include "base/indices.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Two fits of the same table can differ by a tenth by chance.
constexpr double kClearGain = 0.8;
constexpr double kAboutAsGood = 1.05;
// Pieces are larger than a network, and not smooth, so their error counts this many times.
constexpr double kPriceOfPieces = 2;

// With this many values for each parameter, a network's training error is close to its true one.
constexpr int64_t kValuesThatPinParameter = 10;

// `ratios` holds a new fit's errors over the present ones. Returns the indices of the outputs that
// it takes: none, unless it clearly gains on some, and then all on which it is about as good, as
// that may spare the model a group.
std::vector<int64_t> OutputsWon(std::span<const double> ratios) {
  std::vector<int64_t> won;
  double sum = 0;
  for (int64_t index = 0; index < std::ssize(ratios); ++index) {
    if (!(ratios[index] <= kAboutAsGood)) continue;
    won.push_back(index);
    sum += std::log(ratios[index] / kClearGain);
  }
  return sum < 0 ? won : std::vector<int64_t>();
}

int64_t PlaceOf(int64_t output, const PartialFit& part) {
  return std::ranges::lower_bound(part.outputs, output) - part.outputs.begin();
}

// Of values[rows, width].
std::vector<double> SomeColumns(std::span<const double> values, int64_t width,
                                std::span<const int64_t> columns) {
  std::vector<double> kept;
  for (int64_t first = 0; first < std::ssize(values); first += width) {
    for (const int64_t column : columns) kept.push_back(values[first + column]);
  }
  return kept;
}

std::vector<Scaling::Column> SomeScalings(const Scaling& scaling,
                                          std::span<const int64_t> columns) {
  std::vector<Scaling::Column> kept;
  for (const int64_t column : columns) kept.push_back(scaling[column]);
  return kept;
}

Network WithOutputs(const Network& network, std::span<const int64_t> outputs) {
  std::vector<Layer> layers = network.architecture().layers();
  layers.back().outputs = std::ssize(outputs);
  const std::span<const double> all = network.parameters();
  const int64_t last = network.architecture().offset(std::ssize(layers) - 1);
  std::vector<double> parameters(all.begin(), all.begin() + last);
  Append(parameters, SomeColumns(all.subspan(last), network.outputs(), outputs));
  Network kept(Architecture(std::move(layers)), std::move(parameters));
  kept.SetInputScaling(network.input_scaling());
  kept.SetOutputScaling(Scaling(SomeScalings(network.output_scaling(), outputs)));
  return kept;
}

// For pieces without mixing.
Pieces WithOutputs(const Pieces& pieces, std::span<const int64_t> outputs) {
  PieceTree tree = pieces.tree();
  for (PieceTree::Piece& piece : tree.pieces) {
    piece.weights = SomeColumns(piece.weights, pieces.outputs(), outputs);
  }
  tree.outputs = SomeScalings(pieces.output_scaling(), outputs);
  return Pieces(std::move(tree));
}

struct PartInUse {
  const TableFit* fit;
  std::vector<int64_t> outputs{};      // of the model
  std::vector<int64_t> own_outputs{};  // the same, as the fit numbers them
};

// In the order of their first outputs.
std::vector<PartInUse> PartsInUse(std::span<const PartialFit> fits,
                                  std::span<const int64_t> owners) {
  std::vector<PartInUse> parts;
  std::map<int64_t, size_t> places;
  for (int64_t output = 0; output < std::ssize(owners); ++output) {
    const PartialFit& owner = fits[owners[output]];
    const auto [place, is_new] = places.emplace(owners[output], parts.size());
    if (is_new) parts.push_back({&owner.fit});
    parts[place->second].outputs.push_back(output);
    parts[place->second].own_outputs.push_back(PlaceOf(output, owner));
  }
  return parts;
}

OutputGroups::Group AsGroup(const Model& model, const PartInUse& part) {
  if (model.pieces() != nullptr) {
    return {WithOutputs(*model.pieces(), part.own_outputs), part.outputs};
  }
  return {WithOutputs(*model.inner_network(), part.own_outputs), part.outputs};
}

// Each joined fold takes one fold of every part. A part with fewer folds repeats them, and a part
// with none gives its final model.
std::vector<FoldNetwork> JoinedFolds(std::span<const PartInUse> parts) {
  size_t count = 0;
  for (const PartInUse& part : parts) {
    count = std::max(count, part.fit->summary.fold_networks.size());
  }
  std::vector<FoldNetwork> folds;
  for (size_t index = 0; index < count; ++index) {
    std::vector<OutputGroups::Group> groups;
    for (const PartInUse& part : parts) {
      const std::vector<FoldNetwork>& own = part.fit->summary.fold_networks;
      const auto as_model = [](const auto& function) { return Model(function); };
      groups.push_back(AsGroup(
          own.empty() ? part.fit->model : std::visit(as_model, own[index % own.size()]), part));
    }
    folds.emplace_back(OutputGroups(std::move(groups)));
  }
  return folds;
}

// `rows` is the fewest that any output was measured on.
ErrorSummary JoinedErrors(std::span<const PartInUse> parts,
                          std::optional<ErrorSummary> FitSummary::*kind) {
  size_t outputs = 0;
  for (const PartInUse& part : parts) outputs += part.outputs.size();
  const std::vector<double> zeros(outputs);
  ErrorSummary joined{.rmse = zeros, .mean_absolute = zeros, .largest = zeros};
  joined.predictions.resize(outputs);
  for (const PartInUse& part : parts) {
    const std::optional<ErrorSummary>& own = part.fit->summary.*kind;
    if (!own) continue;
    joined.rows = joined.rows == 0 ? own->rows : std::min(joined.rows, own->rows);
    for (size_t index = 0; index < part.outputs.size(); ++index) {
      for (const auto list :
           {&ErrorSummary::rmse, &ErrorSummary::mean_absolute, &ErrorSummary::largest}) {
        (joined.*list)[part.outputs[index]] = ((*own).*list)[part.own_outputs[index]];
      }
      if (own->predictions.empty()) continue;
      joined.predictions[part.outputs[index]] = own->predictions[part.own_outputs[index]];
    }
  }
  return joined;
}

}  // namespace

SelectionByOutput::SelectionByOutput(TableFit plain, bool by_mean_absolute, int64_t max_parameters)
    : by_mean_absolute_(by_mean_absolute),
      max_parameters_(max_parameters),
      owners_(plain.model.outputs()),
      affordable_owners_(owners_) {
  fits_.push_back({std::move(plain), Consecutive(std::ssize(owners_))});
}

// The challenger's error over that of the output's present fit. A few held-out rows can miss a
// spike that the training error shows, so the larger of the two counts. On a large table the
// held-out error is that of a network fitted to a sample, which the final one may far surpass. So
// there the challenger must also match the present training error.
double SelectionByOutput::Ratio(const PartialFit& challenger, int64_t index) const {
  const auto pick = [&](const ErrorSummary& errors, int64_t at) {
    return (by_mean_absolute_ ? errors.mean_absolute : errors.rmse)[at];
  };
  const auto error = [&](const TableFit& fit, int64_t at) {
    return (fit.model.pieces() != nullptr ? kPriceOfPieces : 1) *
           std::max(pick(*fit.summary.held_out, at), pick(fit.summary.training, at));
  };
  const PartialFit& owner = fits_[owners_[challenger.outputs[index]]];
  const int64_t place = PlaceOf(challenger.outputs[index], owner);
  const double ratio = error(challenger.fit, index) / error(owner.fit, place);

  const FitSummary& present = owner.fit.summary;
  const bool pinned = owner.fit.model.pieces() == nullptr &&
                      present.training.rows * owner.fit.model.outputs() >=
                          kValuesThatPinParameter * owner.fit.model.parameter_count();
  const double rival = challenger.fit.model.pieces() != nullptr
                           ? pick(*challenger.fit.summary.held_out, index)
                           : pick(challenger.fit.summary.training, index);
  const bool outdone = pinned && rival > kAboutAsGood * pick(present.training, place);
  return outdone ? std::numeric_limits<double>::infinity() : ratio;
}

std::vector<int64_t> SelectionByOutput::Won(const PartialFit& challenger) const {
  std::vector<double> ratios;
  for (int64_t index = 0; index < std::ssize(challenger.outputs); ++index) {
    ratios.push_back(Ratio(challenger, index));
  }
  return OutputsWon(ratios);
}

bool SelectionByOutput::Challenge(PartialFit challenger) {
  const std::vector<int64_t> won = Won(challenger);
  if (won.empty()) return false;
  for (const int64_t index : won) owners_[challenger.outputs[index]] = std::ssize(fits_);
  fits_.push_back(std::move(challenger));
  if (Function(owners_).parameter_count() <= max_parameters_) affordable_owners_ = owners_;
  return true;
}

Model SelectionByOutput::Function(std::span<const int64_t> owners) const {
  std::vector<OutputGroups::Group> groups;
  for (const PartInUse& part : PartsInUse(fits_, owners)) {
    groups.push_back(AsGroup(part.fit->model, part));
  }
  if (groups.size() > 1) return Model(OutputGroups(std::move(groups)));
  return groups.front().Visit([](const auto& function) { return Model(function); });
}

Model SelectionByOutput::SelectedModel() const {
  const Model& plain = fits_.front().fit.model;
  Model model = Function(affordable_owners_);
  if (plain.encoding() != nullptr) model = Model(*plain.encoding(), std::move(model));
  model.SetDomain(plain.domain());
  return model;
}

FitSummary SelectionByOutput::SelectedSummary() const {
  const std::vector<PartInUse> parts = PartsInUse(fits_, affordable_owners_);
  const auto with_network = std::ranges::find_if(
      parts, [](const PartInUse& part) { return part.fit->model.inner_network() != nullptr; });
  FitSummary joined = (with_network != parts.end() ? *with_network : parts.front()).fit->summary;
  if (parts.size() == 1) return joined;
  joined.held_out = JoinedErrors(parts, &FitSummary::held_out);
  joined.unpolished_held_out = JoinedErrors(parts, &FitSummary::unpolished_held_out);
  joined.fold_networks = JoinedFolds(parts);
  for (const PartInUse& part : parts) {
    joined.filled |= part.fit->summary.filled;
    if (part.fit->summary.between_levels) {
      joined.between_levels = JoinedErrors(parts, &FitSummary::between_levels);
    }
    for (const std::string& warning : part.fit->summary.warnings) {
      if (std::ranges::count(joined.warnings, warning) == 0) joined.warnings.push_back(warning);
    }
    std::erase_if(joined.unused_inputs, [&](int64_t input) {
      return std::ranges::count(part.fit->summary.unused_inputs, input) == 0;
    });
  }
  return joined;
}

}  // namespace uat
