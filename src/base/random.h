// Seeded random numbers that do not depend on the standard library's distributions.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <utility>

namespace uat {

// SplitMix64 (Steele, Lea and Flood, 2014).
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Bits() { return Mix(state_ += 0x9E3779B97F4A7C15U); }

  // A one-to-one scrambling, which serves as a hash.
  static uint64_t Mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
  }

  // In [0, 1).
  double Uniform() { return static_cast<double>(Bits() >> 11U) * 0x1p-53; }

  // In [0, count).
  int64_t Below(int64_t count) {
    return static_cast<int64_t>(Uniform() * static_cast<double>(count));
  }

  // The Box-Muller transform.
  double Normal() {
    const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
    return radius * std::cos(2 * std::numbers::pi * Uniform());
  }

  template <class Range>
  void Shuffle(Range& range) {
    for (int64_t last = std::ssize(range) - 1; last > 0; --last) {
      std::swap(range[last], range[Below(last + 1)]);
    }
  }

 private:
  uint64_t state_;
};

// A random order of 0, ..., size - 1 that takes no memory: a Feistel network on the next even
// number of bits, applied again until it lands in range (Black and Rogaway, 2002).
class Permutation {
 public:
  Permutation(int64_t size, Random& random)
      : size_(size), half_bits_((std::bit_width(size_) + 1) / 2), key_(random.Bits()) {}

  int64_t operator()(uint64_t index) const {
    const uint64_t mask = (uint64_t{1} << half_bits_) - 1;
    do {
      for (uint64_t round = 0; round < 4; ++round) {
        const uint64_t low = index & mask;
        index = low << half_bits_ |
                ((index >> half_bits_ ^ Random::Mix(key_ + 4 * low + round)) & mask);
      }
    } while (index >= size_);
    return static_cast<int64_t>(index);
  }

 private:
  uint64_t size_;
  uint64_t half_bits_;
  uint64_t key_;
};

}  // namespace uat
