#include "optimize/batches.h"

namespace uat {

Batches::Batches(const Problem& problem, const Method& method)
    : total_(problem.terms.front().examples.total_rows()),
      batch_size_(std::min(method.mini_batches.batch_size, total_)),
      stagger_(total_ * problem.monitor.team().rank() / problem.monitor.team().size()),
      shuffle_(method.mini_batches.shuffle),
      random_(Random::Mix(method.seed) + problem.monitor.team().rank()),
      batch_(problem.terms.size()) {
  for (const Term& term : problem.terms) sizes_.push_back(term.examples.size());
  Shuffle();
}

std::vector<int64_t> Batches::MostRows() const {
  std::vector<int64_t> rows;
  for (const int64_t size : sizes_) rows.push_back(Boundary(size, 1) + 1);
  return rows;
}

const Batch& Batches::Next() {
  if (next_ == in_epoch()) Shuffle();
  for (size_t term = 0; term < sizes_.size(); ++term) {
    batch_[term].clear();
    const int64_t end = Boundary(sizes_[term], next_ + 1);
    for (int64_t index = Boundary(sizes_[term], next_); index < end; ++index) {
      batch_[term].push_back(shuffle_ ? orders_[term](index) : index);
    }
  }
  ++next_;
  return batch_;
}

double Batches::LastShare() const {
  return static_cast<double>(std::min(batch_size_, total_ - (next_ - 1) * batch_size_)) /
         static_cast<double>(total_);
}

void Batches::Shuffle() {
  orders_.clear();
  for (const int64_t size : sizes_) orders_.emplace_back(size, random_);
  next_ = 0;
}

// How many of `size` rows come before this batch.
int64_t Batches::Boundary(int64_t size, int64_t batch) const {
  // (rows·size + stagger) / total, whose product may pass 64 bits. What an estimate from below
  // leaves of it does not, so that comes out right from products that wrap round.
  const int64_t rows = std::min(batch * batch_size_, total_);
  const double share = static_cast<double>(rows) / static_cast<double>(total_);
  const auto below =
      std::max<int64_t>(static_cast<int64_t>(share * static_cast<double>(size)) - 1, 0);
  const uint64_t rest =
      static_cast<uint64_t>(rows) * size + stagger_ - static_cast<uint64_t>(below) * total_;
  return below + static_cast<int64_t>(rest / total_);
}

}  // namespace uat
