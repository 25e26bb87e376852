// One row takes no allocation, lock, thread-local storage or system call. A library that was opened
// at run time is the hard case: its thread-local storage is allocated at each thread's first use.
// The sanitizers replace the same functions as this file does.
#ifndef UAT_SANITIZED

#include <cmath>
#include <thread>

#include "host/dlopen/library.h"
#include "host/process.h"
#include "host/system_calls.h"

namespace {

thread_local int64_t counted_calls = 0;

}  // namespace

// Defines a function of the C library that counts its calls and then does what the original does.
// Its arguments are passed on untouched, so any three machine words will do for them.
#define COUNT_CALLS(name)                                                                        \
  extern "C"                                                                                     \
      [[gnu::visibility("default")]] void* Counted_##name(void* a, void* b, void* c) asm(#name); \
  extern "C" void* Counted_##name(void* a, void* b, void* c) {                                   \
    static void* original = nullptr;                                                             \
    if (original == nullptr) original = dlsym(RTLD_NEXT, #name);                                 \
    ++counted_calls;                                                                             \
    return reinterpret_cast<void* (*)(void*, void*, void*)>(original)(a, b, c);                  \
  }

COUNT_CALLS(malloc)
COUNT_CALLS(calloc)
COUNT_CALLS(realloc)
COUNT_CALLS(aligned_alloc)
COUNT_CALLS(posix_memalign)
COUNT_CALLS(pthread_mutex_lock)
COUNT_CALLS(pthread_mutex_trylock)
COUNT_CALLS(pthread_rwlock_rdlock)
COUNT_CALLS(pthread_spin_lock)
COUNT_CALLS(pthread_once)
COUNT_CALLS(pthread_getspecific)
COUNT_CALLS(__cxa_guard_acquire)
COUNT_CALLS(__tls_get_addr)

namespace {

uat_model* Create(const Library& uat, const std::vector<int64_t>& widths, const char* activation) {
  uat_options* options = nullptr;
  uat_model* model = nullptr;
  FIND(uat, uat_options_create)(&options);
  EXPECT_EQ(FIND(uat, uat_options_set_string)(options, "activation", activation), UAT_OK);
  EXPECT_EQ(FIND(uat, uat_create)(widths.data(), std::ssize(widths), options, &model), UAT_OK);
  FIND(uat, uat_options_destroy)(options);
  return model;
}

constexpr int64_t kWide = UAT_MAX_STACK_WIDTH;

// Every activation, a logarithmic input and an exponential output.
uat_model* CreateVaried(const Library& uat) {
  uat_model* const model = Create(uat, {2, 3, 5, 7, 9, 11, 13, 17, 19, 1},
                                  "sigmoid,tanh,relu,leaky_relu,elu,softplus,silu,gelu");
  const int32_t logarithmic[] = {1, 0};
  EXPECT_EQ(FIND(uat, uat_set_input_scaling)(model, nullptr, nullptr, logarithmic), UAT_OK);
  EXPECT_EQ(FIND(uat, uat_set_output_scaling)(model, nullptr, nullptr, logarithmic), UAT_OK);
  return model;
}

// Runs work on a new thread that may make no system call, and tells whether no call was counted.
testing::AssertionResult RunsOnItsOwn(const std::function<bool()>& work) {
  return SucceedsInFork([&] {
    std::thread([&] {
      if (!FilterSystemCalls({SYS_exit_group}, SECCOMP_RET_ALLOW, SECCOMP_RET_KILL_PROCESS)) return;
      counted_calls = 0;
      _exit(work() && counted_calls == 0 ? kSucceeded : 1);
    }).join();
    return false;
  });
}

TEST(OneRow, TheChecksSeeAllocationsLocksAndSystemCalls) {
  const Library uat = OpenUat();
  const auto create_options = FIND(uat, uat_options_create);
  uat_options* options = nullptr;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  EXPECT_TRUE(RunsOnItsOwn([] { return true; }));
  EXPECT_FALSE(RunsOnItsOwn([&] { return create_options(&options) == UAT_OK; }));
  EXPECT_FALSE(RunsOnItsOwn([&] { return pthread_mutex_lock(&mutex) == 0; }));
  EXPECT_FALSE(RunsOnItsOwn([] { return getppid() > 0; }));
}

TEST(OneRow, NeedsNothingFromTheSystemFromAThreadsFirstCallOn) {
  const Library uat = OpenUat();
  const auto apply = FIND(uat, uat_apply);
  const auto apply_f32 = FIND(uat, uat_apply_f32);
  uat_model* const widest = Create(uat, {kWide, kWide, kWide}, "tanh");
  uat_model* const varied = CreateVaried(uat);
  std::vector<double> x(kWide, 0.5), y(kWide);
  std::vector<float> x_f32(kWide, 0.5), y_f32(kWide);

  EXPECT_TRUE(RunsOnItsOwn([&] {
    for (int call = 0; call < 50'000; ++call) {
      const uat_model* const model = call == 0 ? widest : varied;
      if (apply(model, x.data(), 1, y.data()) != UAT_OK) return false;
      if (apply_f32(model, x_f32.data(), 1, y_f32.data()) != UAT_OK) return false;
    }
    return y[0] > 0 && std::abs(y_f32[0] / y[0] - 1) < 1e-4;
  }));
  FIND(uat, uat_destroy)(widest);
  FIND(uat, uat_destroy)(varied);
}

template <class T>
void ExpectDerivativesNeedNothing(const Library& uat, auto jacobian, auto hessian, auto in_domain) {
  const std::vector<T> x(3, 0.5);
  std::vector<T> y(kWide), result(9 * kWide);
  for (uat_model* const model :
       {CreateVaried(uat), Create(uat, {3, kWide, 7, kWide}, "tanh"),
        Create(uat, {3, kWide, 7, kWide, 7, kWide, 7, kWide, 1}, "gelu")}) {
    EXPECT_TRUE(RunsOnItsOwn(
        [&] { return jacobian(model, x.data(), 1, y.data(), result.data()) == UAT_OK; }));
    EXPECT_TRUE(RunsOnItsOwn(
        [&] { return jacobian(model, x.data(), 1, nullptr, result.data()) == UAT_OK; }));
    EXPECT_TRUE(RunsOnItsOwn([&] { return hessian(model, x.data(), 1, result.data()) == UAT_OK; }));
    EXPECT_TRUE(RunsOnItsOwn([&] {
      int32_t inside = 0;
      return in_domain(model, x.data(), 1, &inside) == UAT_OK && inside == 1;
    }));
    FIND(uat, uat_destroy)(model);
  }
}

TEST(OneRow, NorDoItsDerivativesAndTheDomain) {
  const Library uat = OpenUat();
  ExpectDerivativesNeedNothing<double>(uat, FIND(uat, uat_jacobian), FIND(uat, uat_hessian),
                                       FIND(uat, uat_in_domain));
  ExpectDerivativesNeedNothing<float>(uat, FIND(uat, uat_jacobian_f32), FIND(uat, uat_hessian_f32),
                                      FIND(uat, uat_in_domain_f32));
}

template <class T>
void ExpectPiecesNeedNothing(const uat_model* model, auto apply, auto jacobian, auto hessian,
                             auto in_domain, auto region) {
  const T x[] = {0.625, 1, 0.75};  // behind a border
  T y[2], result[18];
  int32_t inside = 0, label = 0;
  EXPECT_TRUE(RunsOnItsOwn([&] {
    return apply(model, x, 1, y) == UAT_OK && jacobian(model, x, 1, nullptr, result) == UAT_OK &&
           hessian(model, x, 1, result) == UAT_OK && in_domain(model, x, 1, &inside) == UAT_OK &&
           region(model, x, 1, &label) == UAT_OK && y[1] > 0 && inside == 1 && label == 4;
  }));
}

TEST(OneRow, NorDoesAModelOfPieces) {
  const Library uat = OpenUat();
  uat_model* model = nullptr;
  ASSERT_EQ(FIND(uat, uat_load)(UAT_PIECES_FILE, &model), UAT_OK);
  ExpectPiecesNeedNothing<double>(model, FIND(uat, uat_apply), FIND(uat, uat_jacobian),
                                  FIND(uat, uat_hessian), FIND(uat, uat_in_domain),
                                  FIND(uat, uat_region));
  ExpectPiecesNeedNothing<float>(model, FIND(uat, uat_apply_f32), FIND(uat, uat_jacobian_f32),
                                 FIND(uat, uat_hessian_f32), FIND(uat, uat_in_domain_f32),
                                 FIND(uat, uat_region_f32));
  FIND(uat, uat_destroy)(model);
}

template <class T>
void ExpectEncodingNeedsNothing(const uat_model* model, auto apply, auto jacobian, auto hessian,
                                auto in_domain) {
  const T x[] = {NAN, -1000, 2, 50}, unknown_label[] = {1, 0, 7, 0};
  T y[2], refused[2], result[32];
  int32_t inside = 0;
  EXPECT_TRUE(RunsOnItsOwn([&] {
    return apply(model, x, 1, y) == UAT_OK && jacobian(model, x, 1, nullptr, result) == UAT_OK &&
           hessian(model, x, 1, result) == UAT_OK && in_domain(model, x, 1, &inside) == UAT_OK &&
           apply(model, unknown_label, 1, refused) == UAT_OK && std::isfinite(y[0]) &&
           std::isnan(refused[0]) && inside == 1;
  }));
}

TEST(OneRow, NorDoesAnEncoding) {
  const Library uat = OpenUat();
  uat_model* model = nullptr;
  ASSERT_EQ(FIND(uat, uat_load)(UAT_ENCODED_FILE, &model), UAT_OK);
  ExpectEncodingNeedsNothing<double>(model, FIND(uat, uat_apply), FIND(uat, uat_jacobian),
                                     FIND(uat, uat_hessian), FIND(uat, uat_in_domain));
  ExpectEncodingNeedsNothing<float>(model, FIND(uat, uat_apply_f32), FIND(uat, uat_jacobian_f32),
                                    FIND(uat, uat_hessian_f32), FIND(uat, uat_in_domain_f32));
  FIND(uat, uat_destroy)(model);
}

template <class T>
void ExpectGroupsNeedNothing(const uat_model* model, auto apply, auto jacobian, auto hessian) {
  const T x[] = {1, 1, 1.5};
  T y[5], result[45];
  EXPECT_TRUE(RunsOnItsOwn([&] {
    return apply(model, x, 1, y) == UAT_OK && jacobian(model, x, 1, nullptr, result) == UAT_OK &&
           hessian(model, x, 1, result) == UAT_OK && std::isfinite(y[4]);
  }));
}

TEST(OneRow, NorDoGroupsOfOutputs) {
  const Library uat = OpenUat();
  uat_model* model = nullptr;
  ASSERT_EQ(FIND(uat, uat_load)(UAT_GROUPS_FILE, &model), UAT_OK);
  ExpectGroupsNeedNothing<double>(model, FIND(uat, uat_apply), FIND(uat, uat_jacobian),
                                  FIND(uat, uat_hessian));
  ExpectGroupsNeedNothing<float>(model, FIND(uat, uat_apply_f32), FIND(uat, uat_jacobian_f32),
                                 FIND(uat, uat_hessian_f32));
  FIND(uat, uat_destroy)(model);
}

template <class T>
void ExpectErrorBarsNeedNothing(const uat_model* model, auto deviations, auto interval,
                                auto in_support) {
  const T x[] = {2, 0.75, 370, 0, 1};
  T sizes[2], low[2], high[2];
  int32_t inside = 0;
  EXPECT_TRUE(RunsOnItsOwn([&] {
    return deviations(model, x, 1, sizes) == UAT_OK && sizes[1] > 0 &&
           interval(model, x, 1, 0.9, low, high) == UAT_OK && low[1] < high[1] &&
           in_support(model, x, 1, &inside) == UAT_OK && inside == 1;
  }));
}

TEST(OneRow, NorDoErrorBarsAndSupport) {
  const Library uat = OpenUat();
  uat_model* model = nullptr;
  ASSERT_EQ(FIND(uat, uat_load)(UAT_SUPPORT_FILE, &model), UAT_OK);
  ExpectErrorBarsNeedNothing<double>(model, FIND(uat, uat_std), FIND(uat, uat_interval),
                                     FIND(uat, uat_in_support));
  ExpectErrorBarsNeedNothing<float>(model, FIND(uat, uat_std_f32), FIND(uat, uat_interval_f32),
                                    FIND(uat, uat_in_support_f32));
  FIND(uat, uat_destroy)(model);
}

// The target is the model's own at the row, or far out of reach. The start is NaN.
template <class T>
void ExpectSolvingNeedsNothing(const uat_model* model, auto apply, auto solve, std::vector<T> row,
                               std::vector<int64_t> unknowns) {
  const int64_t outputs[] = {0, 1, 2, 3, 4, 5, 6, 7}, count = std::ssize(unknowns);
  std::vector<T> target(kWide), x = row;
  const std::vector<T> out_of_reach(count, -1e30F);
  ASSERT_EQ(apply(model, row.data(), 1, target.data()), UAT_OK);
  for (const int64_t input : unknowns) row[input] = NAN;
  const auto flag = [&](const std::vector<T>& wanted) {
    int32_t solved = -1;
    solve(model, wanted.data(), row.data(), 1, unknowns.data(), outputs, count, nullptr, x.data(),
          &solved);
    return solved;
  };
  EXPECT_TRUE(RunsOnItsOwn([&] { return flag(target) == 1 && flag(out_of_reach) == 0; }));
}

TEST(OneRow, NorDoesSolving) {
  const Library uat = OpenUat();
  const auto expect = [&](uat_model* model, const std::vector<double>& row,
                          const std::vector<int64_t>& unknowns) {
    ExpectSolvingNeedsNothing<double>(model, FIND(uat, uat_apply), FIND(uat, uat_solve), row,
                                      unknowns);
    FIND(uat, uat_destroy)(model);
  };
  const auto load = [&](const char* path) {
    uat_model* model = nullptr;
    EXPECT_EQ(FIND(uat, uat_load)(path, &model), UAT_OK);
    return model;
  };
  expect(load(UAT_PIECES_FILE), {1.5, 1, 0.75}, {2});
  expect(load(UAT_GROUPS_FILE), {1.5, 1, 0.75}, {0, 1});
  expect(load(UAT_ENCODED_FILE), {NAN, -1000, 2, 50}, {1});
  expect(Create(uat, {31, 40, 31}, "tanh"), std::vector(31, 0.1), {0, 1, 2, 3, 4, 5, 6, 7});
  expect(Create(uat, {15, 20, 7}, "tanh"), std::vector(15, 0.1), {0, 1});
  uat_model* const small = Create(uat, {2, 5, 2}, "tanh");
  ExpectSolvingNeedsNothing<float>(small, FIND(uat, uat_apply_f32), FIND(uat, uat_solve_f32),
                                   {0.25, 0.5}, {0, 1});
  FIND(uat, uat_destroy)(small);
}

}  // namespace

#endif  // UAT_SANITIZED
