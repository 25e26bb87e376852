// Oscillations, which a network from a random start takes for noise from about ten cycles on.
//
// Their frequencies are found by harmonic regression (harmonic_fit.h), in the targets or in what a
// first fit left of them. The default fit then reads the waves' cosines and sines beside the
// inputs, and may combine them in any way. They become a first layer of sine units, so that the
// model stays plain. That layer passes each input on as the sine of a small multiple of it.
//
// The frequencies are found on all rows, so each one flatters the held-out error by about as much
// as one parameter does a training error.
#pragma once

#include <vector>

#include "fit/search/derived_table.h"
#include "fit/waves/harmonic_fit.h"

namespace uat {

// The waves that the choice has missed, or could follow better. It must have held-out rows.
HarmonicFit FindWaves(const Choice& choice, const Samples& samples, int threads);

// Whether the rows fall again and again on a few phases of the wave, as months do on a year.
bool RepeatsFewPhases(const Wave& wave, const Samples& samples);

class WaveLayer {
 public:
  WaveLayer(std::span<const Wave> waves, const Samples& samples);

  int64_t units() const { return std::ssize(units_); }
  // The units' values, each scaled to a deviation of about 1.
  void Apply(std::span<const double> inputs, std::span<double> features) const;
  // From a trial on those features to one on the original rows.
  Trial Before(const Trial& trial, const FitRows& original) const;

 private:
  struct Unit {
    Wave wave;
    double bias;
    double gain;
  };

  std::vector<Unit> units_;
};

}  // namespace uat
