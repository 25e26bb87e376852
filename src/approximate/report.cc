#include "approximate/report.h"

#include "base/vectors.h"

namespace uat {
namespace {

// Of the network, or of the largest piece.
std::vector<Layer> LayersOf(const Model& model) {
  if (model.pieces() == nullptr) return model.inner_network()->architecture().layers();
  const PieceTree& tree = model.pieces()->tree();
  const auto size = [&](const PieceTree::Piece& piece) {
    return tree.bases[piece.basis].parameters.size();
  };
  std::vector<Layer> layers =
      tree.bases[std::ranges::max_element(tree.pieces, {}, size)->basis].architecture.layers();
  layers.push_back({layers.back().outputs, model.outputs(), {}});
  return layers;
}

void AddRegions(const Search& search, Json& report) {
  std::vector<int32_t> regions = search.labels.distinct();
  std::erase(regions, kOutside);
  const Box& box = search.space.box();
  std::vector<double> distances = Moved(box.upper, -1, box.lower);
  Multiply(distances, search.border_distance);
  report.Set("regions", regions);
  report.Set("label_evaluations",
             search.given_labels.evaluations() - std::ssize(search.given_labels.pending()));
  report.Set("border_distance", search.border_distance);
  report.Set("border_distance_by_input", distances);
}

}  // namespace

Json ApproximationReport(const Search& search, const ApproximationSummary& summary,
                         const Model& model, const Json& options) {
  const std::vector<Layer> layers = LayersOf(model);
  std::vector<int64_t> hidden;
  for (size_t index = 0; index + 1 < layers.size(); ++index)
    hidden.push_back(layers[index].outputs);
  Json report = Json::Object{{"call", "approximate"},
                             {"stop_reason", Name(summary.stop_reason)},
                             {"warnings", summary.warnings},
                             {"max_error", summary.max_error},
                             {"max_error_by_output", summary.max_errors},
                             {"goal_ratio", summary.goal_ratio},
                             {"worst_point", summary.worst_point},
                             {"evaluations", summary.evaluations},
                             {"rows", summary.rows},
                             {"held_out_rows", summary.held_out_rows},
                             {"hidden", hidden},
                             {"activation", ToText(layers[0].activation)},
                             {"parameter_count", model.parameter_count()},
                             {"pieces", model.piece_count()},
                             {"float_error", summary.float_error}};
  if (model.shape() != nullptr) report.Set("shape", Describe(*model.shape()));
  if (summary.slopes) {
    report.Set("max_slope_error", summary.slopes->max_error);
    report.Set("max_slope_error_by_input", summary.slopes->max_errors);
    if (summary.slopes->noise) report.Set("slope_noise", *summary.slopes->noise);
  }
  if (summary.seams) {
    report.Set("seam_step", MaxNorm(summary.seams->value_steps));
    report.Set("seam_step_by_output", summary.seams->value_steps);
    report.Set("seam_slope_step", MaxNorm(summary.seams->slope_steps));
    report.Set("seam_slope_step_by_output", summary.seams->slope_steps);
  }
  if (summary.diagnosis) {
    report.Set("likely_cause", Name(summary.diagnosis->cause));
    report.Set("diagnosis", summary.diagnosis->text);
  }
  if (search.regional()) AddRegions(search, report);
  report.Set("seconds", search.monitor.Seconds());
  report.Set("seed", search.settings.seed);
  report.Set("options", options);
  report.Set("version", UAT_VERSION_TEXT);
  return report;
}

}  // namespace uat
