#include "io/c_interface.h"

#include "io/c_comment.h"
#include "model/spread.h"

namespace uat {
namespace {

constexpr std::string_view kUsage = R"( *
 * This is C99, C++ and CUDA, with C linkage in each. It needs only libm, and has no heap or state,
 * so any number of threads may call it. For a CUDA kernel, include the source in the kernel's file.
 *
)";

constexpr std::string_view kOpening = R"(
#ifdef __CUDACC__
#define UAT_FUNCTION __host__ __device__
#else
#define UAT_FUNCTION
#endif

#ifdef __cplusplus
extern "C" {
#endif

)";

constexpr std::string_view kClosing = R"(
#ifdef __cplusplus
}
#endif

#undef UAT_FUNCTION
)";

// GCC and Clang write a short loop out before they try to vectorise it, and then seldom manage to.
// UAT_LOOP(n) has GCC do so only once it is down to n vectors. At -O2 neither would inline an
// activation into its loop unasked.
constexpr std::string_view kMacros = R"(#include <math.h>
#include <stdint.h>

#ifdef __cplusplus
#include <string.h>
#define UAT_REINTERPRET(From, To, x) To to; memcpy(&to, &x, sizeof to); return to
#else
#define UAT_REINTERPRET(From, To, x) union { From from; To to; } both; both.from = x; return both.to
#endif

/* Hints for vectorising. The code means the same without them. */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__CUDACC__) && \
    (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 8))
#define UAT_INLINE static inline __attribute__((always_inline))
#define UAT_PRAGMA(words) _Pragma(#words)
#ifdef __clang__
#define UAT_LOOP(vectors) UAT_PRAGMA(clang loop unroll(disable))
#else
#define UAT_LOOP(vectors) UAT_PRAGMA(GCC unroll vectors)
#endif
#else
#define UAT_INLINE UAT_FUNCTION static inline
#define UAT_LOOP(vectors)
#endif
#if defined(__GNUC__) && defined(__AVX__) && !defined(__CUDACC__)
#define UAT_ALIGNED __attribute__((aligned(64)))
#else
#define UAT_ALIGNED
#endif
)";

// For Intel's processors GCC would use half of each vector, where the library uses it all.
constexpr std::string_view kIfGccWithAvx512 = R"(
#if defined(__AVX512F__) && defined(__GNUC__) && __GNUC__ >= 8 && !defined(__clang__) && \
    !defined(__CUDACC__)
)";
constexpr std::string_view kWideVectors = R"(#pragma GCC push_options
#pragma GCC target("prefer-vector-width=512")
#endif
)";
constexpr std::string_view kEndOfWideVectors = "#pragma GCC pop_options\n#endif\n";

constexpr std::string_view kEndOfMacros = R"(#undef UAT_REINTERPRET
#undef UAT_INLINE
#undef UAT_PRAGMA
#undef UAT_LOOP
#undef UAT_ALIGNED
)";

struct CFunction {
  std::string_view signature;
  std::string meaning;
};

std::vector<CFunction> FunctionsOf(const Model& model, CSettings settings) {
  std::vector<CFunction> functions = {
      {kValueSignature, Join("evaluates x[", model.inputs(), "] into y[", model.outputs(), "].")}};
  if (settings.with_jacobian) {
    functions.push_back({kJacobianSignature, Join("also gives d y[j] / d x[i], in jacobian[j * ",
                                                  model.inputs(), " + i].")});
  }
  if (model.any_pieces() != nullptr) {
    functions.push_back(
        {kRegionSignature, "gives x's label. Where that is negative, the outputs are NaN."});
    functions.push_back(
        {kInDomainSignature,
         "gives 1 if x is in the domain below and its label is not negative, and else 0."});
  } else if (HasDomainCheck(model, settings)) {
    functions.push_back({kInDomainSignature, "gives 1 if x is in the domain below, and else 0."});
  }
  if (settings.with_error_bars) {
    functions.push_back({kStdSignature, "gives the standard deviation of each output's error."});
    functions.push_back(
        {kIntervalSignature,
         Join("gives 1 and each output's interval, or 0 and NaN unless 0 < level ",
              model.spread() != nullptr ? Join("<= ", model.spread()->most_level()) : "< 1", ".")});
  }
  if (settings.with_support) {
    functions.push_back({kInSupportSignature, "gives 1 if x is near the data, and else 0."});
  }
  return functions;
}

void AddOpeningComment(CText& text, const Model& model, CSettings settings) {
  text.Add("/* $N: a neural network, exported by uat " UAT_VERSION_TEXT ".\n *\n");
  for (const auto& [signature, meaning] : FunctionsOf(model, settings)) {
    text.Add(" * ", signature, "\n *   ", meaning, "\n");
  }
  text.Add(kUsage);
  text.AddVerbatim(DescribeInComment(model));  // a user's $ stays
  text.Add(" */\n");
}

void AddDeclarations(CText& text, const Model& model, CSettings settings) {
  text.Add(kOpening);
  for (const CFunction& function : FunctionsOf(model, settings)) {
    text.Add("UAT_FUNCTION ", function.signature, ";\n");
  }
}

}  // namespace

bool HasDomainCheck(const Model& model, CSettings settings) {
  return settings.with_domain_check || model.any_pieces() != nullptr || model.encoding() != nullptr;
}

void OpenSource(CText& text, const Model& model, CSettings settings) {
  AddOpeningComment(text, model, settings);
  text.Add(kMacros);
  AddDeclarations(text, model, settings);
  text.Add(kIfGccWithAvx512, kWideVectors);
}

void CloseSource(CText& text) {
  text.Add(kIfGccWithAvx512, kEndOfWideVectors, kClosing, kEndOfMacros);
}

void AddHeader(CText& text, const Model& model, CSettings settings) {
  AddOpeningComment(text, model, settings);
  text.Add("#ifndef UAT_EXPORTED_$N_H\n#define UAT_EXPORTED_$N_H\n\n#define $N_INPUTS ",
           model.inputs(), "\n#define $N_OUTPUTS ", model.outputs(), "\n");
  AddDeclarations(text, model, settings);
  text.Add(kClosing, "\n#endif\n");
}

}  // namespace uat
