#include "optimize/team.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

#include "base/error.h"
#include "base/random.h"

namespace uat {
namespace {

struct FailureElsewhere {};

// The flags say whether a rank has failed, whether it has raised its flag, how many values it will
// sum, and the square of that count. The counts are all equal only if they have no variance. The
// modulus keeps that test exact on up to 90,000 ranks.
using Flags = std::array<double, 4>;
constexpr size_t kCountModulus = 1021;

// A fault, then its message, a byte to a number. Sharing it must not allocate.
using FailureRecord = std::array<double, 512>;

FailureRecord Recorded(const std::exception_ptr& failure) {
  FailureRecord record{};
  const auto fill = [&](Fault fault, const char* message) {
    record[0] = static_cast<double>(fault);
    std::copy_n(message, std::min(std::strlen(message), record.size() - 2), record.begin() + 1);
  };
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    fill(error.fault(), error.what());
  } catch (const std::bad_alloc&) {
    fill(Fault::kOutOfMemory, "out of memory");
  } catch (const std::exception& error) {
    fill(Fault::kInternal, error.what());
  }
  return record;
}

}  // namespace

void Team::Exchange(std::span<double> values) const {
  if (values.empty() || sum_(values)) return;
  Fail(Fault::kCollective, "the sum across ranks failed on rank ", rank_);
}

void Team::Together(FunctionRef<void()> work) const {
  if (alone()) return work();
  std::exception_ptr failure;
  try {
    work();
    Sum({});
    return;
  } catch (const FailureElsewhere&) {
  } catch (const std::exception& error) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    if (ours != nullptr && ours->fault() == Fault::kCollective) throw;
    failure = std::current_exception();
    Flags flags = {1};
    Exchange(flags);
  }
  ShareFailure(failure);
}

void Team::ShareFailure(std::exception_ptr failure) const {
  const int64_t first = FirstRankUnguarded(failure != nullptr);
  FailureRecord record = first == rank_ ? Recorded(failure) : FailureRecord{};
  Exchange(record);
  std::array<char, std::tuple_size_v<FailureRecord>> message{};
  std::copy(record.begin() + 1, record.end(), message.begin());
  Fail(static_cast<Fault>(record[0]), "on rank ", first, ": ", message.data());
}

int64_t Team::Sum(std::span<double> values, bool flag) const {
  if (alone()) return flag ? 1 : 0;
  const auto count = static_cast<double>(values.size() % kCountModulus);
  Flags flags = {0, flag ? 1.0 : 0.0, count, count * count};
  Exchange(flags);
  if (flags[0] > 0) throw FailureElsewhere();
  if (flags[2] * flags[2] != static_cast<double>(size_) * flags[3]) {
    Fail(Fault::kInternal,
         "the ranks are out of step; the sum must give each of them the same bits");
  }
  Exchange(values);
  return static_cast<int64_t>(flags[1]);
}

double Team::Total(double value) const {
  Sum({&value, 1});
  return value;
}

// Each rank fills its own row of a table of zeros, so the sum is exact.
void Team::Max(std::span<double> values) const {
  if (alone()) return;
  std::vector<double> table(size_ * values.size());
  std::ranges::copy(values, &table[rank_ * values.size()]);
  Sum(table);
  std::copy_n(table.begin(), values.size(), values.begin());  // or a rank would keep its own -0
  for (size_t index = 0; index < table.size(); ++index) {
    double& largest = values[index % values.size()];
    largest = std::max(largest, table[index]);
  }
}

int64_t Team::FirstRank(bool holds) const {
  if (alone()) return holds ? 0 : -1;
  Sum({});
  return FirstRankUnguarded(holds);
}

int64_t Team::FirstRankUnguarded(bool holds) const {
  constexpr int64_t kRanksAtOnce = 64;
  for (int64_t first = 0; first < size_; first += kRanksAtOnce) {
    std::array<double, kRanksAtOnce> flags{};
    if (holds && rank_ >= first && rank_ < first + kRanksAtOnce) flags[rank_ - first] = 1;
    Exchange(flags);
    const auto index = std::ranges::find(flags, 1.0) - flags.begin();
    if (index < std::ssize(flags)) return first + index;
  }
  return -1;
}

void Team::RequireSame(std::string_view what, std::string_view description) const {
  if (alone()) return;
  uint64_t hash = description.size();
  for (const char byte : description) hash = Random::Mix(hash + static_cast<uint8_t>(byte));
  const auto ours = static_cast<double>(hash >> 11U);
  if (Total(rank_ == 0 ? ours : 0) != ours) {
    Fail(Fault::kInvalidArgument, what, " differ from those of rank 0");
  }
  Sum({});
}

}  // namespace uat
