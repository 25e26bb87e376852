// The chords that have been sampled. A chord joins two samples that are a short step apart along
// one input, so its slope is the mean of the function's over that step.
#pragma once

#include <cstdint>
#include <vector>

namespace uat {

struct Chord {
  int64_t input;
  int64_t sample;  // at which it measures the slope
  int64_t end;
  int64_t second_end = -1;  // a further step on, if that has been sampled
};

class ChordStore {
 public:
  explicit ChordStore(int64_t inputs) : inputs_(inputs) {}

  // In the order of their arrival, with those that have been replaced.
  const std::vector<Chord>& all() const { return chords_; }
  // The latest of this sample along this input, or null.
  const Chord* Find(int64_t sample, int64_t input) const;
  void Add(const Chord& chord);
  // The first sample that has gained a chord since there were `count`, or `otherwise` if that is
  // less.
  int64_t FirstSampleSince(int64_t count, int64_t otherwise) const;

  // An auxiliary sample was taken only for a difference. It lies so close to another that it adds
  // nothing to a design.
  void MarkAuxiliary(int64_t sample);
  bool IsAuxiliary(int64_t sample) const {
    return sample < std::ssize(auxiliary_) && auxiliary_[sample];
  }
  int64_t auxiliary_count() const { return auxiliary_count_; }

 private:
  int64_t inputs_;
  std::vector<Chord> chords_;
  std::vector<int64_t> latest_;  // [samples, inputs]: indices among the chords, or -1
  std::vector<bool> auxiliary_;
  int64_t auxiliary_count_ = 0;
};

}  // namespace uat
