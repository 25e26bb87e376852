#include "fit/standardize.h"

#include <algorithm>
#include <limits>

#include "fit/settings.h"

namespace uat {
namespace {

// An input is nearly fixed if its range is within this part of its magnitude, and it moves no
// output by this part of that output's spread. Looser limits would squeeze inputs that do matter.
constexpr double kNearlyFixedRange = 1e-4;
constexpr double kNearlyFixedEffect = 1e-2;
// Values below this are taken for a rounded zero, whose magnitude counts as 1.
constexpr double kRoundedZero = 1e-12;
// A fixed input's scale stays within this many times its magnitude. Otherwise slopes that are zero
// but for rounding, as on a plane of symmetry, would be blown up into noise for the network to fit.
constexpr double kMostScaleOverMagnitude = 1e4;

// A flag is scaled as if it were set in half of the rows. By its own deviation, a rare one would
// become so large that its few rows threw the whole network about.
constexpr double kFlagScale = 0.5;

bool IsUsableScale(double scale) { return std::isnormal(scale) && std::isnormal(1 / scale); }

// Calls visit(column, value, weight) for each value that is known.
void ForEachValue(const Samples& samples, const Table& table, const auto& visit) {
  table.Visit([&](auto values) {
    for (int64_t position = 0; position < samples.size(); ++position) {
      const int64_t row = samples.Row(position);
      const double weight = samples.observations().Weight(row);
      for (int64_t column = 0; column < values.columns; ++column) {
        if (!std::isnan(values[row][column])) visit(column, double{values[row][column]}, weight);
      }
    }
  });
}

// The total weight of each column's known values.
std::vector<double> KnownWeights(const Samples& samples, const Table& table) {
  if (!samples.observations().has_gaps) return std::vector(table.columns(), samples.total_weight());
  std::vector<double> sums(table.columns());
  ForEachValue(samples, table,
               [&](int64_t column, double /*value*/, double weight) { sums[column] += weight; });
  samples.team().Sum(sums);
  return sums;
}

void RequirePositive(const std::string& name, const Samples& samples, const Table& table,
                     const Scaling& scaling, bool counts) {
  for (int64_t position = 0; scaling.any_logarithmic() && position < samples.size(); ++position) {
    const int64_t row = samples.Row(position);
    for (int64_t column = 0; column < table.columns(); ++column) {
      const double value = table(row, column);
      if (!scaling[column].logarithmic || std::isnan(value)) continue;
      if (value > 0 || (counts && value == 0)) continue;
      Fail(Fault::kInvalidData, name, " has ", value, " at row ", row, ", column ", column,
           " (counting from 0); ",
           counts ? "a Poisson count must not be negative"
                  : "a logarithmic column must be positive");
    }
  }
}

// The slope of a count's logarithm is the supplied slope divided by the count.
void RequireCountsForSlopes(const Samples& samples) {
  for (int64_t position = 0; position < samples.size(); ++position) {
    const int64_t row = samples.Row(position);
    for (int64_t output = 0; output < samples.outputs(); ++output) {
      if (samples.observations().targets(row, output) != 0) continue;
      Fail(Fault::kInvalidData, "targets has a count of 0 at row ", row, ", column ", output,
           " (counting from 0); the loss poisson fits jacobians as slopes of the logarithm, ",
           "which a zero count does not have, so give that row a weight of 0 or use another loss");
    }
  }
}

}  // namespace

Scaling Logarithms(std::span<const int64_t> flags, std::string_view option, int64_t columns) {
  std::vector<Scaling::Column> scaling;
  for (const int64_t flag : ForEachColumn(flags, option, columns)) {
    scaling.push_back({.logarithmic = flag != 0});
  }
  return Scaling(std::move(scaling));
}

Box Extent(const Samples& samples, const Table& table) {
  const std::vector nothing(table.columns(), -std::numeric_limits<double>::infinity());
  Box box{nothing, nothing};
  ForEachValue(samples, table, [&](int64_t column, double value, double /*weight*/) {
    box.lower[column] = std::max(box.lower[column], -value);
    box.upper[column] = std::max(box.upper[column], value);
  });
  samples.team().Max(box.lower);
  samples.team().Max(box.upper);
  for (double& lower : box.lower) lower = 0 - lower;
  return box;
}

// The moments are taken after mapping each column to [-1, 1], so that no square overflows and a
// large offset cancels exactly.
Scaling Standardized(const Scaling& logarithms, const Samples& samples, const Table& table) {
  const Box box = Extent(samples, table);
  std::vector<Scaling::Column> columns = logarithms.columns();
  for (size_t index = 0; index < columns.size(); ++index) {
    const double lower = columns[index].Scaled(box.lower[index]);
    const double half_width = columns[index].Scaled(box.upper[index]) / 2 - lower / 2;
    columns[index].shift = lower + half_width;
    if (std::isnormal(half_width)) columns[index].scale = half_width;
  }
  const std::vector<double> totals = KnownWeights(samples, table);
  const auto average = [&](const auto& function) {
    std::vector<double> sums(columns.size());
    ForEachValue(samples, table, [&](int64_t column, double value, double weight) {
      sums[column] += weight / totals[column] * function(column, columns[column].Scaled(value));
    });
    samples.team().Sum(sums);
    return sums;
  };
  const std::vector<double> means = average([](int64_t /*column*/, double value) { return value; });
  const std::vector<double> variances = average([&](int64_t column, double value) {
    return (value - means[column]) * (value - means[column]);
  });
  for (size_t index = 0; index < columns.size(); ++index) {
    columns[index].shift += means[index] * columns[index].scale;
    const double deviation = columns[index].scale * std::sqrt(variances[index]);
    if (std::isnormal(deviation)) columns[index].scale = deviation;
  }
  return Scaling(std::move(columns));
}

// An angle's cosine and sine share a scale, which keeps their circle round. Learnt codes keep
// theirs, which says how much each matters.
Scaling WithFeatureScales(const Samples& samples) {
  const Encoding* encoding = samples.observations().encoding;
  if (encoding == nullptr) return samples.coordinates().inputs;
  const Box box = Extent(samples, samples.observations().inputs);
  std::vector<Scaling::Column> columns = samples.coordinates().inputs.columns();
  const auto deviation = [&](int64_t feature) {
    return box.lower[feature] == box.upper[feature] ? 0 : columns[feature].scale;
  };
  for (int64_t index = 0; index < encoding->inputs(); ++index) {
    const InputEncoding& input = (*encoding)[index];
    const int64_t first = encoding->offset(index);
    for (int64_t cosine = first; cosine < first + 2 * input.harmonics; cosine += 2) {
      const double scale = std::hypot(deviation(cosine), deviation(cosine + 1)) / std::sqrt(2);
      columns[cosine].scale = columns[cosine + 1].scale = IsUsableScale(scale) ? scale : 1;
    }
    for (int64_t feature = first + input.smooth_features(); feature < first + input.features();
         ++feature) {
      const bool flag = box.lower[feature] == 0 && box.upper[feature] == 1;
      columns[feature].scale = flag ? kFlagScale : 1;
    }
  }
  return Scaling(std::move(columns));
}

std::vector<double> TargetSpreads(const Samples& samples) {
  const Scaling& scaling = samples.coordinates().outputs;
  const Table& targets = samples.observations().targets;
  std::vector<Scaling::Column> logarithms = scaling.columns();
  for (Scaling::Column& column : logarithms) column = {.logarithmic = column.logarithmic};
  const Scaling standard = Standardized(Scaling(std::move(logarithms)), samples, targets);
  const Box box = Extent(samples, targets);
  std::vector<double> spreads;
  for (int64_t output = 0; output < samples.outputs(); ++output) {
    const bool constant = box.lower[output] == box.upper[output];
    spreads.push_back(constant ? 0 : standard[output].scale / scaling[output].scale);
  }
  return spreads;
}

// Clips at a few deviations from the mean until those settle. A rare flag's never do, and it stays
// as it is.
Scaling Winsorized(const Scaling& standardized, const Samples& samples, const Table& table,
                   double excess) {
  constexpr int kMostRounds = 25;
  constexpr double kClip = 3;        // deviations, which leaves normal values nearly whole
  constexpr double kSettled = 0.97;  // clipping leaves more than this of the deviation
  std::vector<Scaling::Column> columns = standardized.columns();
  std::vector<bool> settled(columns.size());
  const std::vector<double> totals = KnownWeights(samples, table);
  for (int round = 0; round < kMostRounds && std::ranges::count(settled, false) > 0; ++round) {
    std::vector<double> moments(2 * columns.size());
    ForEachValue(samples, table, [&](int64_t column, double value, double weight) {
      if (settled[column]) return;
      const double clipped = std::clamp(columns[column].Scaled(value), -kClip, kClip);
      moments[2 * column] += weight / totals[column] * clipped;
      moments[2 * column + 1] += weight / totals[column] * clipped * clipped;
    });
    samples.team().Sum(moments);
    for (size_t index = 0; index < columns.size(); ++index) {
      const double deviation =
          std::sqrt(moments[2 * index + 1] - moments[2 * index] * moments[2 * index]);
      settled[index] = settled[index] || deviation > kSettled;
      if (settled[index] || !std::isnormal(columns[index].scale * deviation)) continue;
      columns[index].shift += moments[2 * index] * columns[index].scale;
      columns[index].scale *= deviation;
    }
  }
  for (size_t index = 0; index < columns.size(); ++index) {
    const Scaling::Column& plain = standardized.columns()[index];
    if (!settled[index] || plain.scale <= excess * columns[index].scale) columns[index] = plain;
  }
  return Scaling(std::move(columns));
}

SlopeSizes LargestSlopes(const Samples& samples) {
  SlopeSizes sizes{std::vector<double>(samples.observations().inputs.columns()),
                   std::vector<double>(samples.outputs())};
  if (samples.slopes() == 0) return sizes;
  for (int64_t position = 0; position < samples.size(); ++position) {
    for (int64_t output = 0; output < samples.outputs(); ++output) {
      for (int64_t input = 0; input < std::ssize(sizes.along_input); ++input) {
        if (!samples.observations().HasSlopes(input)) continue;
        const double size = std::abs(samples.ScaledSlope(samples.Row(position), output, input));
        if (std::isnan(size)) continue;
        sizes.along_input[input] = std::max(sizes.along_input[input], size);
        sizes.of_output[output] = std::max(sizes.of_output[output], size);
      }
    }
  }
  samples.team().Max(sizes.along_input);
  samples.team().Max(sizes.of_output);
  return sizes;
}

Scaling OutputsScaledBySlopes(const Samples& samples) {
  const Coordinates& coordinates = samples.coordinates();
  if (samples.slopes() == 0 || coordinates.counts) return coordinates.outputs;
  const Box box = Extent(samples, samples.observations().targets);
  const std::vector<double> slopes = LargestSlopes(samples).of_output;
  std::vector<Scaling::Column> columns = coordinates.outputs.columns();
  for (size_t output = 0; output < columns.size(); ++output) {
    const double scale = columns[output].scale * slopes[output];
    const bool constant = box.lower[output] == box.upper[output];
    if (constant && IsUsableScale(scale)) columns[output].scale = scale;
  }
  return Scaling(std::move(columns));
}

Scaling InputsScaledBySlopes(const Samples& samples) {
  if (samples.slopes() == 0) return samples.coordinates().inputs;
  const Box box = Extent(samples, samples.observations().inputs);
  const std::vector<double> slopes = LargestSlopes(samples).along_input;
  std::vector<Scaling::Column> columns = samples.coordinates().inputs.columns();
  for (size_t input = 0; input < columns.size(); ++input) {
    Scaling::Column& column = columns[input];
    const double largest = std::max(std::abs(box.lower[input]), std::abs(box.upper[input]));
    const double magnitude = column.logarithmic || largest > kRoundedZero ? largest : 1;
    const double range = box.upper[input] - box.lower[input];
    const bool fixed = range == 0 || (range <= kNearlyFixedRange * magnitude &&
                                      slopes[input] <= kNearlyFixedEffect);
    const double most = kMostScaleOverMagnitude * (column.logarithmic ? 1 : magnitude);
    const double scale = std::min(column.scale / slopes[input], most);
    if (fixed && slopes[input] > 0 && IsUsableScale(scale)) column.scale = scale;
  }
  return Scaling(std::move(columns));
}

void RequireScalable(std::string_view prefix, const Samples& samples) {
  const Observations& data = samples.observations();
  const Coordinates& coordinates = samples.coordinates();
  RequirePositive(Join(prefix, "inputs"), samples, data.inputs, coordinates.inputs, false);
  RequirePositive(Join(prefix, "targets"), samples, data.targets, coordinates.outputs,
                  coordinates.counts);
  if (coordinates.counts && samples.slopes() > 0) RequireCountsForSlopes(samples);
}

}  // namespace uat
