#include "approximate/pieces/region_networks.h"

#include <map>

#include "approximate/check/check.h"
#include "approximate/pieces/assemble.h"
#include "approximate/pieces/region_search.h"
#include "approximate/pieces/resume.h"

namespace uat {
namespace {

// A region has passed a check of its own, so the model's check seldom fails twice.
constexpr int kMostPasses = 3;

// The network as a piece whose outputs have this scaling. A linear one gets the identity as its
// last layer.
LocalNetwork AsPiece(const Network& network, const Scaling& outputs) {
  std::vector<Layer> layers = network.architecture().layers();
  std::vector<double> parameters = network.parameters();
  const int64_t width = network.outputs();
  std::vector<double> weights;
  if (layers.size() == 1) {
    weights.resize(width * width);
    for (int64_t output = 0; output < width; ++output) weights[output * (width + 1)] = 1;
  } else {
    const Layer last = layers.back();
    layers.pop_back();
    const auto first = parameters.end() - (last.inputs + (last.has_bias ? 1 : 0)) * width;
    weights.assign(first, parameters.end());
    parameters.erase(first, parameters.end());
  }
  const int64_t units = layers.back().outputs;
  weights.resize((units + 1) * width);
  for (int64_t output = 0; output < width; ++output) {
    const Scaling::Column& own = network.output_scaling()[output];
    for (int64_t unit = 0; unit <= units; ++unit) {
      weights[unit * width + output] *= own.scale / outputs[output].scale;
    }
    weights[units * width + output] += (own.shift - outputs[output].shift) / outputs[output].scale;
  }
  return {std::make_shared<Stack>(Stack{Architecture(std::move(layers)), std::move(parameters)}),
          network.input_scaling(), std::move(weights)};
}

bool HaveSameLogarithms(const Scaling& one, const Scaling& other) {
  return std::ranges::equal(one.columns(), other.columns(), {}, &Scaling::Column::logarithmic,
                            &Scaling::Column::logarithmic);
}

class RegionNetworks {
 public:
  explicit RegionNetworks(Search& search) : search_(search), borders_(search) {
    if (!search.start() || !CanResume(*search.start(), search.space.box())) return;
    const Pieces& start = *search.start()->pieces();
    for (const PieceTree::Node& node : start.tree().nodes) {
      if (node.kind != PieceTree::Node::kLeaf || node.index < 0) continue;
      if (!networks_.contains(node.label)) networks_.emplace(node.label, start.Piece(node.index));
    }
    ResumedBorders borders = ResumeBorders(start, search.space.box());
    borders_.Adopt(std::move(borders.tree), std::move(borders.rules));
  }

  Resumable<StopReason> Run() {
    for (int pass = 0; pass < kMostPasses; ++pass) {
      co_await borders_.Update();
      const std::optional<StopReason> reason = co_await FitRegions();
      if (reason) co_return *reason;
      if (search_.NextCheckIsLast()) co_return StopReason::kEvaluationLimit;
      const double worst = co_await Check(search_, false);
      const bool mislabelled = borders_.Absorb();
      search_.border_distance = borders_.Distance();
      if (worst <= kPass && !mislabelled) co_return StopReason::kToleranceMet;
    }
    co_return StopReason::kStalled;
  }

 private:
  // Searches each region that has a sample past the goal, and offers the model after each. Gives a
  // reason if one of them missed.
  Resumable<std::optional<StopReason>> FitRegions() {
    std::optional<StopReason> missed;
    std::vector<int32_t> labels = search_.labels.distinct();
    std::erase(labels, kOutside);
    // Each region needs room for a linear model, and that identity.
    const int64_t outputs = search_.samples.outputs();
    const int64_t least = borders_.parameter_count() +
                          std::ssize(labels) * (search_.space.inputs() + outputs + 2) * outputs;
    if (search_.settings.max_parameters.value_or(least) < least)
      co_return StopReason::kParameterLimit;
    for (const int32_t label : labels) {
      if (WorstRatioIn(label, Offer()) <= kPass) continue;
      RegionSearch region(search_, borders_, label, std::ssize(labels), outputs_);
      if (!region.HasSamples()) continue;
      const Network& last = networks_.at(label);
      if (last.architecture().depth() > 1 && region.CanHold(last)) region.SetStart(Model(last));
      const StopReason reason = co_await region.Run();
      if (reason != StopReason::kToleranceMet) missed = reason;
      networks_.insert_or_assign(label, region.Best().network());
    }
    Offer();
    co_return missed;
  }

  double WorstRatioIn(int32_t label, const Misfit& misfit) const {
    double worst = 0;
    for (int64_t sample = 0; sample < std::ssize(misfit.ratios); ++sample) {
      const std::span<const double> x = search_.samples.x().Row(sample);
      if (search_.labels.At(x) != label || borders_.LabelOf(x) != label) continue;
      worst = std::max(worst, misfit.ratios[sample]);
    }
    return worst;
  }

  // The constant that is this sample's value.
  Network Constant(int64_t sample) const {
    const int64_t outputs = search_.samples.outputs();
    const Architecture linear({{search_.space.inputs(), outputs, {}}});
    std::vector<double> parameters(search_.space.inputs() * outputs);
    for (int64_t output = 0; output < outputs; ++output) {
      parameters.push_back(outputs_[output].Scaled(search_.samples.y()[sample][output]));
    }
    Network network(linear, std::move(parameters));
    network.SetInputScaling(search_.space.scaling());
    network.SetOutputScaling(outputs_);
    return network;
  }

  // All pieces share their logarithms, so a network that has others must make way.
  Misfit Offer() {
    outputs_ = search_.MakeCoordinates().outputs;
    std::erase_if(networks_, [&](const auto& entry) {
      return !HaveSameLogarithms(entry.second.output_scaling(), outputs_) ||
             !HaveSameLogarithms(entry.second.input_scaling(), search_.space.scaling());
    });
    for (int64_t sample = 0; sample < search_.samples.size(); ++sample) {
      const int32_t label = search_.LabelOfSample(sample);
      if (label >= 0 && !networks_.contains(label)) networks_.emplace(label, Constant(sample));
    }
    CellsByRegion regions;
    for (const auto& [label, network] : networks_) {
      const auto piece = std::make_shared<LocalNetwork>(AsPiece(network, outputs_));
      regions.emplace(label, RegionCells{CutTree(search_.space.box()), {{.network = piece}}});
    }
    return search_.Offer(AssemblePieces(search_, borders_, regions, outputs_, std::nullopt), true);
  }

  Search& search_;
  Borders borders_;
  Scaling outputs_{0};
  std::map<int32_t, Network> networks_;
};

}  // namespace

Resumable<StopReason> FindRegionNetworks(Search& search) {
  RegionNetworks networks(search);
  const StopReason reason = co_await networks.Run();
  co_return reason;
}

}  // namespace uat
