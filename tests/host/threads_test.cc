// The host's threads, uat's threads, and fork.
#include <gtest/gtest.h>
#include <pthread.h>

#include <barrier>
#include <cerrno>
#include <cmath>
#include <ctime>
#include <numeric>
#include <thread>

#include "host/process.h"
#include "host/system_calls.h"
#include "host/workload.h"

namespace {

// Runs body(0) to body(count - 1), each on its own thread, all starting together.
void AtOnce(int count, const std::function<void(int)>& body) {
  std::barrier start(count);
  std::vector<std::jthread> threads;
  for (int index = 0; index < count; ++index) {
    threads.emplace_back([&, index] {
      start.arrive_and_wait();
      body(index);
    });
  }
}

TEST(HostThreads, ManyEvaluateOneModel) {
  const uat::Model model = BusyModel();
  const std::vector<double> batch = Uniform(4 * 700, 1);
  const std::vector<float> row = Uniform<float>(4, 2);
  uat::set_num_threads(1);
  const std::vector<double> batch_alone = model.apply(batch);
  const std::vector<float> row_alone = model.apply(row);
  uat::set_num_threads(3);
  AtOnce(256, [&](int index) {
    EXPECT_TRUE(SameBits(model.apply(row), row_alone)) << index;
    EXPECT_TRUE(SameBits(model.apply(batch), batch_alone)) << index;
  });
  uat::set_num_threads(0);
}

TEST(HostThreads, SeveralFitTheirOwnWhileTheThreadCountChanges) {
  constexpr int kThreads = 4;
  uat::set_num_threads(1);
  std::vector<std::vector<double>> alone;
  for (int seed = 0; seed < kThreads; ++seed) alone.push_back(Fit(seed, kManyRows).parameters());
  AtOnce(kThreads, [&](int seed) {
    uat::set_num_threads(2 + seed);
    EXPECT_TRUE(SameBits(Fit(seed, kManyRows).parameters(), alone[seed])) << seed;
  });
  uat::set_num_threads(0);
}

TEST(HostThreads, EachReadsItsOwnError) {
  const std::string long_path = "/" + std::string(4995, 'p') + ".uat";
  std::barrier both_failed(2);
  AtOnce(2, [&](int index) {
    EXPECT_STREQ(uat_last_error(), "");
    uat_model* model = nullptr;
    EXPECT_LT(index == 0 ? uat_load(long_path.c_str(), &model) : uat_set_num_threads(-5), 0);
    both_failed.arrive_and_wait();
    const std::string message = uat_last_error();
    EXPECT_TRUE(message.starts_with(index == 0 ? "uat_load" : "uat_set_num_threads")) << message;
    EXPECT_NE(message.find(index == 0 ? "/pppp" : "-5"), std::string::npos) << message;
    EXPECT_EQ(message.find(index == 0 ? "-5" : "/pppp"), std::string::npos) << message;
  });
}

using Results = std::vector<std::vector<double>>;

// Runs `work`, which appends to some Results, on a thread with a stack of this size and on this
// one.
void ExpectSameResultsOnStackOf(long bytes, void* (*work)(void* results)) {
  Results on_small_stack, on_main_stack;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, std::max<long>(bytes, PTHREAD_STACK_MIN)), 0);
  // A wide guard, so that a large frame cannot step over it.
  ASSERT_EQ(pthread_attr_setguardsize(&attributes, 1 << 20), 0);
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, work, &on_small_stack), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  work(&on_main_stack);
  EXPECT_TRUE(on_small_stack == on_main_stack);
}

// Scalings that stay outside the layers, encodings, groups and mixing each add arrays to the stack.
std::vector<uat::Model> ModelsWithNestedRowCalls() {
  constexpr int64_t kWide = UAT_MAX_STACK_WIDTH;
  std::vector<uat::Model> models;
  for (const std::vector<int64_t>& widths : std::vector<std::vector<int64_t>>{
           {3, 100, 50, 2}, {200, 100, 2}, {200, kWide, 5, kWide, 2}, {3, kWide, 5, kWide, 200}}) {
    models.push_back(SampleModel(widths));
    uat::Model::Scaling scaling = models.back().input_scaling();
    scaling.logarithmic.front() = 1;
    models.back().set_input_scaling(scaling);
  }
  for (const char* file : {UAT_PIECES_FILE, UAT_ENCODED_FILE, UAT_GROUPS_FILE}) {
    models.push_back(uat::Model::load(file));
  }
  return models;
}

TEST(HostThreads, ASmallStackIsEnough) {
#ifdef UAT_SANITIZED
  GTEST_SKIP() << "a sanitizer enlarges stack frames";
#endif
  const auto work = [](void* results) -> void* {
    const std::string bytes =
        SampleModel({UAT_MAX_STACK_WIDTH, UAT_MAX_STACK_WIDTH, 2}).save_bytes();
    for (const uat::Model& model : {uat::Model::load_bytes(bytes), BusyModel()}) {
      for (const int64_t rows : {1, 3, 300}) {
        const std::vector<double> x = Uniform(rows * model.input_count(), 1), y = model.apply(x);
        const std::vector<float> narrow = Uniform<float>(rows * model.input_count(), 2);
        const std::vector<float> target = model.apply<float>({x.begin(), x.end()});
        static_cast<Results*>(results)->push_back(model.vjp(x, y).input_gradient);
        static_cast<Results*>(results)->push_back(model.grad(narrow, target).gradient);
      }
    }
    constexpr int64_t kWide = UAT_MAX_STACK_WIDTH;
    for (const uat::Model& model :
         {SampleModel({3, kWide, 5, kWide, 5, kWide, 5, kWide, 2}), SampleModel({3, 5, kWide})}) {
      for (const int64_t rows : {1, 3}) {
        static_cast<Results*>(results)->push_back(model.jacobian(Uniform(3 * rows, 1)));
        static_cast<Results*>(results)->push_back(model.hessian(Uniform(3 * rows, 1)));
        const std::vector<double> x = Uniform(3 * rows, 1), target(rows, model.apply(x)[0]);
        static_cast<Results*>(results)->push_back(model.solve(target, x, {{0}, {0}, {1}}).x);
      }
    }
    for (const uat::Model& model : ModelsWithNestedRowCalls()) {
      const std::vector<double> x(model.input_count(), 1);
      std::vector<double> jacobian = model.jacobian(x);
      std::erase_if(jacobian, [](double slope) { return std::isnan(slope); });  // unequal to itself
      static_cast<Results*>(results)->push_back(jacobian);
      // A tiny input sends a float row through the calls for double.
      std::vector<float> tiny(x.begin(), x.end());
      tiny.back() = 1e-36F;
      model.jacobian(tiny);
      model.apply(tiny);
    }
    static_cast<Results*>(results)->push_back(Approximate(1).parameters());
    static_cast<Results*>(results)->push_back(Approximate(2).parameters());
    static_cast<Results*>(results)->push_back(Fit(0, 300).parameters());
    static_cast<Results*>(results)->push_back(DefaultFit(0, 200).parameters());
    return nullptr;
  };
  ExpectSameResultsOnStackOf(64 << 10, work);
}

// Each of these options wraps the fit in further calls.
TEST(HostThreads, ANestedFitNeedsAtMost128KiBOfStack) {
#ifdef UAT_SANITIZED
  GTEST_SKIP() << "a sanitizer enlarges stack frames";
#endif
  const auto work = [](void* results) -> void* {
    constexpr int64_t kRows = 60, kOutputs = 30;
    const std::vector<double> x = Uniform(2 * kRows, 1, 1, 2);
    std::vector<double> y;
    for (int64_t row = 0; row < kRows; ++row) {
      for (int64_t output = 0; output < kOutputs; ++output) {
        y.push_back(std::sin(x[2 * row] * (1 + 0.02 * static_cast<double>(output))) *
                    x[2 * row + 1]);
      }
    }
    const uat::Model model = uat::fit(
        uat::Data().set("inputs", x, 2).set("targets", y, kOutputs),
        {{"form", "any"}, {"folds", 2}, {"periodic", std::vector<double>{0, 6}}, {"effort", 0.02}});
    static_cast<Results*>(results)->push_back(model.apply(x));
    return nullptr;
  };
  ExpectSameResultsOnStackOf(128 << 10, work);
}

// Solves in the first `count` inputs, in both precisions, for the outputs at a point of the domain.
void SolveNear(const uat::Model& model, int64_t count, Results& results) {
  std::vector<int64_t> columns(count);
  std::iota(columns.begin(), columns.end(), 0);
  std::vector<double> target = model.apply(std::vector<double>(model.input_count(), 0.75));
  target.resize(count);
  std::vector<double> start(model.input_count(), 0.75);
  std::fill_n(start.begin(), count, 0.7);
  const uat::Model::System system{columns, columns, {}};
  results.push_back(model.solve(target, start, system).x);
  const std::vector<float> narrow =
      model.solve<float>({target.begin(), target.end()}, {start.begin(), start.end()}, system).x;
  results.emplace_back(narrow.begin(), narrow.end());
}

// Eight unknowns are the most that stay on the stack, and an encoding keeps its features there too.
TEST(HostThreads, SolvingNeedsAtMost96KiBOfStack) {
#ifdef UAT_SANITIZED
  GTEST_SKIP() << "a sanitizer enlarges stack frames";
#endif
  const auto work = [](void* results) -> void* {
    constexpr int64_t kWide = UAT_MAX_STACK_WIDTH;
    const std::vector<double> x = Uniform(8 * 20, 1), y = Uniform(8 * 20, 2);
    const uat::Model with_angles = uat::fit(uat::Data().set("inputs", x, 8).set("targets", y, 8),
                                            {{"optimizer", "adamw"},
                                             {"hidden", std::vector<int64_t>{kWide, 8, kWide}},
                                             {"iterations", 1},
                                             {"periodic", 6.0}});
    for (const uat::Model& model : {SampleModel({8, kWide, 8, kWide, 8}), with_angles}) {
      for (const int64_t count : {1, 8}) SolveNear(model, count, *static_cast<Results*>(results));
    }
    SolveNear(PieceModel(), 2, *static_cast<Results*>(results));
    return nullptr;
  };
  ExpectSameResultsOnStackOf(96 << 10, work);
}

TEST(Pool, StartsOnlyForLargeWorkWithinTheModelsLimit) {
  InFreshProcess([] {
    const int64_t before = ThreadCount();
    uat::set_num_threads(3);
    uat::Model model = BusyModel();
    model.apply(Uniform(4 * 2, 1));
    EXPECT_EQ(ThreadCount(), before);
    model.configure({{"threads", 1}});
    model.apply(Uniform(4 * kManyRows, 1));
    EXPECT_EQ(ThreadCount(), before);
    Fit(0, kManyRows);
    EXPECT_GT(ThreadCount(), before);
  });
}

TEST(Pool, SleepsWhenIdle) {
  InFreshProcess([] {
    uat::set_num_threads(3);
    BusyModel().apply(Uniform(4 * kManyRows, 1));
    ASSERT_GE(ThreadCount(), 3);
    usleep(100'000);
    // Threads that spin would use about 0.2 s each, and a busy machine can only lower the figure.
    const std::clock_t before = std::clock();
    usleep(200'000);
    EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 50);
  });
}

TEST(Pool, GivesTheSerialResultWhenThreadsCannotStart) {
  InFreshProcess([] {
    uat::set_num_threads(1);
    const std::vector<double> serial = Fit(0, kManyRows).parameters();
    const std::vector<double> chosen = DefaultFit(0, 200).parameters();
    // ThreadSanitizer starts a thread of its own along with the program's first.
    std::thread([] {}).join();
    ASSERT_TRUE(
        FilterSystemCalls({SYS_clone, SYS_clone3}, SECCOMP_RET_ERRNO | EAGAIN, SECCOMP_RET_ALLOW));
    ASSERT_THROW(std::thread([] {}).join(), std::system_error);
    uat::set_num_threads(4);
    EXPECT_TRUE(SameBits(Fit(0, kManyRows).parameters(), serial));
    EXPECT_TRUE(SameBits(DefaultFit(0, 200).parameters(), chosen));
  });
}

class Fork : public testing::Test {
 protected:
  void SetUp() override {
#ifdef UAT_SANITIZED
    GTEST_SKIP() << "the sanitizers' own locks do not survive a fork with threads";
#endif
    uat::set_num_threads(3);
    const uat::Model model = Fit(0, kManyRows);
    bytes_ = model.save_bytes();
    y_ = model.apply(x_);
  }
  void TearDown() override { uat::set_num_threads(0); }

  bool LoadsEvaluatesAndFits() const {
    return SameBits(uat::Model::load_bytes(bytes_).apply(x_), y_) &&
           SameBits(Fit(0, kManyRows).apply(x_), y_);
  }

 private:
  std::string bytes_;
  std::vector<double> x_ = Uniform(2 * kManyRows, 1), y_;
};

TEST_F(Fork, AfterAFitWithThreads) {
  EXPECT_TRUE(SucceedsInFork([&] {
    return LoadsEvaluatesAndFits() && SucceedsInFork([&] { return LoadsEvaluatesAndFits(); });
  }));
  EXPECT_TRUE(LoadsEvaluatesAndFits());
}

TEST_F(Fork, WhileOtherThreadsCompute) {
  const uat::Model model = BusyModel();
  const std::vector<double> x = Uniform(4 * kManyRows, 1), y = model.apply(x);
  const auto compute = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) EXPECT_TRUE(SameBits(model.apply(x), y));
  };
  const std::jthread first(compute), second(compute);
  for (int attempt = 0; attempt < 10; ++attempt) {
    ASSERT_TRUE(SucceedsInFork([&] { return LoadsEvaluatesAndFits() && model.apply(x) == y; }));
  }
}

}  // namespace
