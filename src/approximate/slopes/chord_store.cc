#include "approximate/slopes/chord_store.h"

#include <algorithm>
#include <span>

namespace uat {

const Chord* ChordStore::Find(int64_t sample, int64_t input) const {
  const int64_t slot = sample * inputs_ + input;
  return slot < std::ssize(latest_) && latest_[slot] >= 0 ? &chords_[latest_[slot]] : nullptr;
}

void ChordStore::Add(const Chord& chord) {
  const int64_t slot = chord.sample * inputs_ + chord.input;
  if (slot >= std::ssize(latest_)) latest_.resize(slot + 1, -1);
  chords_.push_back(chord);
  latest_[slot] = std::ssize(chords_) - 1;
}

int64_t ChordStore::FirstSampleSince(int64_t count, int64_t otherwise) const {
  for (const Chord& chord : std::span(chords_).subspan(count)) {
    otherwise = std::min(otherwise, chord.sample);
  }
  return otherwise;
}

void ChordStore::MarkAuxiliary(int64_t sample) {
  if (IsAuxiliary(sample)) return;
  if (sample >= std::ssize(auxiliary_)) auxiliary_.resize(sample + 1);
  auxiliary_[sample] = true;
  ++auxiliary_count_;
}

}  // namespace uat
