#include "fit/encoding/encoded_data.h"

#include <limits>

#include "base/vectors.h"
#include "base/words.h"
#include "fit/coordinates.h"
#include "fit/encoding/input_kinds.h"
#include "fit/encoding/label_counts.h"
#include "fit/encoding/learnt_codes.h"
#include "fit/standardize.h"
#include "fit/warnings.h"

namespace uat {
namespace {

// Coordinates that only take logarithms, for the caller's columns before any encoding.
Coordinates CallersCoordinates(const Data& data, const Model* start, const FitSettings& settings,
                               std::span<const InputEncoding> kinds) {
  Coordinates coordinates = RawCoordinates(data, settings);
  std::vector<Scaling::Column> columns = coordinates.inputs.columns();
  for (int64_t input = 0; input < std::ssize(kinds); ++input) {
    if (start != nullptr) columns[input].logarithmic = start->IsLogarithmicInput(input);
    if (kinds[input].kind != InputEncoding::kNumber) columns[input].logarithmic = false;
  }
  coordinates.inputs = Scaling(std::move(columns));
  return coordinates;
}

void RequireFittedLabels(std::string_view name, const Encoding& encoding, const Table& inputs) {
  if (inputs.given()) inputs.Visit([&](auto values) { encoding.RequireLabels(name, values); });
}

std::string ListOfTexts(const std::vector<std::string>& texts) {
  return Listed(std::vector<std::string_view>(texts.begin(), texts.end()));
}

}  // namespace

Network WithTypicalAnglesForGaps(Network network, const Samples& samples) {
  const Encoding* encoding = samples.observations().encoding;
  std::vector<double> parameters = network.parameters();
  const Matrix weights = network.architecture().Weights(parameters.data(), 0);
  const Scaling& scaling = network.input_scaling();
  for (int64_t index = 0; encoding != nullptr && index < encoding->inputs(); ++index) {
    const InputEncoding& input = (*encoding)[index];
    const int64_t flag = encoding->offset(index) + input.smooth_features();
    if (input.kind != InputEncoding::kAngle || !input.missing ||
        std::ranges::binary_search(samples.columns(), flag) || scaling[flag].shift != 0) {
      continue;
    }
    for (int64_t feature = encoding->offset(index); feature < flag; ++feature) {
      AddScaled(weights.Row(flag), -scaling[feature].Scaled(0) * scaling[flag].scale,
                weights.Row(feature));
    }
  }
  network.SetParameters(parameters);
  return network;
}

EncodedData::EncodedData(const Data& data, const Model* start, const FitSettings& settings,
                         Monitor& monitor, FunctionRef<bool(int64_t)> includes)
    : data_(data), settings_(settings) {
  std::vector<InputEncoding> kinds = InputKinds(data, start, settings);
  const Coordinates coordinates = CallersCoordinates(data, start, settings, kinds);
  const Samples all = CheckedSamples("", data.training, coordinates, monitor.team());
  if (data.validation.inputs.given()) {
    CheckedSamples("validation_", data.validation, coordinates, monitor.team());
  }
  if (start != nullptr) {
    encoding_ = *start->encoding();
    RequireFittedLabels("inputs", *encoding_, data.training.inputs);
  } else {
    Choose(std::move(kinds), all, all.Where(includes));
  }
  RequireFittedLabels("validation_inputs", *encoding_, data.validation.inputs);

  settings_.log_inputs.assign(encoding_->features(), 0);
  for (int64_t input = 0; input < encoding_->inputs(); ++input) {
    settings_.log_inputs[encoding_->offset(input)] = coordinates.inputs[input].logarithmic ? 1 : 0;
  }
  Encode(data_.training, training_features_);
  if (!learnt_.empty()) {
    const Matrix features(training_features_.data(), data.training.inputs.rows(),
                          encoding_->features());
    encoding_ = LearnCodes(data_, features, learnt_, settings_, monitor, includes);
  }
  if (data.validation.inputs.given()) Encode(data_.validation, validation_features_);
  data_.training.irreplaceable = irreplaceable_;
}

// A gap is filled with the mean, where it pulls least on the layers before they have learnt what it
// means.
void EncodedData::Choose(std::vector<InputEncoding> kinds, const Samples& all,
                         const Samples& fitted) {
  const Table& inputs = fitted.observations().inputs;
  RequireSomeKnown("inputs", fitted, inputs);
  RequireSomeKnown("targets", fitted, fitted.observations().targets);
  const Scaling standard = Standardized(fitted.coordinates().inputs, fitted, inputs);
  const Box box = Extent(fitted, inputs);
  for (int64_t input = 0; input < std::ssize(kinds); ++input) {
    InputEncoding& kind = kinds[input];
    if (kind.kind == InputEncoding::kCategory) ChooseCodes(input, all, fitted, kind);
    if (kind.kind == InputEncoding::kNumber && kind.missing) {
      kind.fill = std::clamp(standard[input].Unscaled(0), box.lower[input], box.upper[input]);
    }
  }
  WarnOfUnseenGaps(kinds, fitted);
  encoding_.emplace(std::move(kinds));
}

void EncodedData::ChooseCodes(int64_t input, const Samples& all, const Samples& fitted,
                              InputEncoding& category) {
  const std::vector<double> in_table = LevelCounts(all, input, category);
  RequireNotIdentifiers(input, in_table);
  const std::vector<double> counts = LevelCounts(fitted, input, category);
  std::vector<int64_t> rare;
  if (SuitsOneHot(in_table)) {
    SetOneHotCodes(counts, category);
    rare = RareLevels(counts);
  } else {
    category.width = kLearntCodeWidth;
    category.codes.assign(category.levels() * category.width, 0);
    learnt_.push_back(input);
  }
  for (int64_t label = 0; label < std::ssize(category.labels); ++label) {
    if (in_table[label] > 0) continue;
    std::fill_n(&category.codes[label * category.width], category.width,
                std::numeric_limits<double>::quiet_NaN());
  }
  if (rare.empty()) return;

  // Held out, these rows would show errors that no choice of network could lower, and so hide the
  // differences between the choices.
  const Table& inputs = fitted.observations().inputs;
  irreplaceable_.resize(inputs.rows());
  for (int64_t row = 0; row < inputs.rows(); ++row) {
    const int64_t level = CheckedLevel(category, inputs(row, input));
    if (std::ranges::binary_search(rare, level)) irreplaceable_[row] = 1;
  }
  std::vector<std::string> names;
  for (const int64_t level : rare) {
    names.push_back(level < std::ssize(category.labels) ? Quoted(category.labels[level]) : "a gap");
  }
  warnings_.push_back(Join("Input ", input, " has too few rows with ", ListOfTexts(names),
                           " to hold any out, so the error there is unknown."));
}

void EncodedData::WarnOfUnseenGaps(std::span<const InputEncoding> kinds, const Samples& fitted) {
  std::vector<double> gaps(kinds.size());
  for (int64_t input = 0; input < std::ssize(kinds); ++input) {
    for (int64_t position = 0; kinds[input].missing && position < fitted.size(); ++position) {
      if (std::isnan(fitted.observations().inputs(fitted.Row(position), input))) ++gaps[input];
    }
  }
  fitted.team().Sum(gaps);
  std::vector<int64_t> unseen;
  for (int64_t input = 0; input < std::ssize(kinds); ++input) {
    if (kinds[input].missing && gaps[input] == 0) unseen.push_back(input);
  }
  if (unseen.empty()) return;
  warnings_.push_back(
      Join("No row has a gap in ", Numbered("input", unseen),
           ", so a gap there is taken for a typical value, with an unknown error."));
}

void EncodedData::Encode(Observations& observations, std::vector<double>& features) const {
  features.resize(observations.inputs.rows() * encoding_->features());
  const Matrix table(features.data(), observations.inputs.rows(), encoding_->features());
  observations.inputs.Visit([&](auto x) {
    for (int64_t row = 0; row < x.rows; ++row) encoding_->Encode(x[row], table[row]);
  });
  observations.encoding = &*encoding_;
  observations.unencoded = std::exchange(observations.inputs, Matrix<const double>(table));
}

}  // namespace uat
