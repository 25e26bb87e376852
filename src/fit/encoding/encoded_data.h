// A table with categories, gaps or angles, turned into one of features that the rest of the fit can
// take for plain numbers.
//
//   A category   has a flag for each label if they are few, and else a short learnt code
//                (label_counts.h, learnt_codes.h).
//   A gap        becomes the mean and a flag, since that a value is missing can itself say
//   something. An angle     becomes its cosine and sine, which repeat exactly, as do all
//   derivatives. A supplied
//                slope is fitted along their circle.
//
// The features of one input are kept or dropped together. A missing target or slope is a residual
// of weight 0.
//
// The features are computed once and kept, which costs 8 bytes for each in each row, and spares the
// optimisers a cosine and a look-up in every epoch.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fit/samples.h"
#include "fit/settings.h"

namespace uat {

// A gap in an angle is encoded as the centre of its circle, which may be far from all rows. If the
// network does not read that angle's flag, this gives the flag weights that move the angle's
// features to their means.
Network WithTypicalAnglesForGaps(Network network, const Samples& samples);

class EncodedData {
 public:
  // Takes the encoding of `start`, or if that is null, chooses one on the training rows for which
  // `includes` holds. A label that only other rows have is treated as an average one, so that a
  // fold can be tested on them. The data must come from CheckedData, and outlast this.
  EncodedData(const Data& data, const Model* start, const FitSettings& settings, Monitor& monitor,
              FunctionRef<bool(int64_t row)> includes);
  EncodedData(const EncodedData&) = delete;
  EncodedData& operator=(const EncodedData&) = delete;

  const Data& data() const { return data_; }
  // The caller's settings, but with an entry of log_inputs for each feature.
  const FitSettings& settings() const { return settings_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void Choose(std::vector<InputEncoding> kinds, const Samples& all, const Samples& fitted);
  void ChooseCodes(int64_t input, const Samples& all, const Samples& fitted,
                   InputEncoding& category);
  void WarnOfUnseenGaps(std::span<const InputEncoding> kinds, const Samples& fitted);
  void Encode(Observations& observations, std::vector<double>& features) const;

  Data data_;
  FitSettings settings_;
  std::optional<Encoding> encoding_;
  std::vector<int64_t> learnt_;  // the categories whose codes are learnt
  std::vector<double> training_features_;
  std::vector<double> validation_features_;
  std::vector<uint8_t> irreplaceable_;
  std::vector<std::string> warnings_;
};

}  // namespace uat
