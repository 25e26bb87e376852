// Fits on ranks that are threads, with a sum that checks that they keep in step.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <barrier>
#include <cmath>
#include <functional>
#include <string>
#include <thread>
#include <uat/uat.hpp>
#include <vector>

class ThreadRanks {
 public:
  static constexpr int kRanks = 3;

  // A third of a sorted table, which a test may change before the fit.
  struct Rank {
    std::vector<double> x, y;
    int64_t inputs = 1;
    std::vector<std::string> labels;  // of the first input
    uat::Options options{
        {"optimizer", "lm"}, {"hidden", std::vector<int64_t>{3}}, {"iterations", 3}};
    uat_status status = UAT_INTERNAL_ERROR;
    std::string message;
    std::string file;  // of the model
  };

  ThreadRanks() {
    constexpr int kRows = 30;
    for (int row = 0; row < kRows; ++row) {
      Rank& rank = ranks_[row * kRanks / kRows];
      rank.x.push_back(0.1 * row);
      rank.y.push_back(std::sin(0.1 * row));
    }
  }

  Rank& operator[](int rank) { return ranks_[rank]; }

  // Each rank calls mark(rank, true) just before uat_fit, and mark(rank, false) just after.
  void Fit(const std::function<void(int, bool)>& mark = [](int, bool) {}) {
    std::vector<std::jthread> threads;
    threads.reserve(kRanks);
    for (int rank = 0; rank < kRanks; ++rank) threads.emplace_back([&, rank] { Run(rank, mark); });
  }

  void ExpectOnAll(uat_status status, const std::string& text) const {
    for (const Rank& rank : ranks_) {
      EXPECT_EQ(rank.status, status) << rank.message;
      EXPECT_NE(rank.message.find(text), std::string::npos) << rank.message;
      EXPECT_EQ(rank.message, ranks_[0].message);
      EXPECT_EQ(rank.file, ranks_[0].file);
      EXPECT_EQ(rank.file.empty(), status < 0);
    }
  }

 private:
  struct Offer {
    ThreadRanks* team = nullptr;
    double* values = nullptr;
    int64_t count = 0;
  };

  // Runs once all have arrived, and does not allocate.
  struct Add {
    ThreadRanks* team;
    void operator()() const noexcept {
      auto& offers = team->offers_;
      for (const Offer& offer : offers) team->out_of_step_ |= offer.count != offers[0].count;
      for (int64_t index = 0; !team->out_of_step_ && index < offers[0].count; ++index) {
        double sum = 0;
        for (const Offer& offer : offers) sum += offer.values[index];
        for (const Offer& offer : offers) offer.values[index] = sum;
      }
    }
  };

  static int32_t Sum(void* user, double* values, int64_t count) {
    Offer& offer = *static_cast<Offer*>(user);
    offer.values = values;
    offer.count = count;
    offer.team->barrier_.arrive_and_wait();
    return offer.team->out_of_step_ ? 1 : 0;
  }

  void Run(int index, const std::function<void(int, bool)>& mark) {
    Rank& rank = ranks_[index];
    uat::Data data;
    data.set("inputs", rank.x, rank.inputs).set("targets", rank.y).set_categories(0, rank.labels);
    offers_[index].team = this;
    uat::check(uat_data_set_ranks(data.get(), index, kRanks, Sum, &offers_[index]));
    uat_model* model = nullptr;
    mark(index, true);
    rank.status = uat_fit(data.get(), nullptr, rank.options.get(), &model);
    mark(index, false);
    // A rank that would wait for this one finds itself out of step instead of hanging.
    offers_[index].count = -1;
    barrier_.arrive_and_drop();
    rank.message = uat_last_error();
    if (model != nullptr) rank.file = uat::Model::adopt(model).save_bytes();
  }

  std::array<Rank, kRanks> ranks_;
  std::array<Offer, kRanks> offers_;
  bool out_of_step_ = false;
  std::barrier<Add> barrier_{kRanks, Add{this}};
};
