/* One instance of an FMU, as FMI 2 and FMI 3 share it. The model is a function with no state, so
 * an instance is only the values of its variables. Outputs are computed when they are read.
 *
 * The file that includes this one defines the sizes, the tables and Compute. A value reference is
 * a place in `values`: the time, the inputs, any parameter, and from kFirstOutput the outputs. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The standard fixes the signatures, and a model with no state has no use for most arguments. */
#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wunused-parameter"
#elif defined(_MSC_VER)
#pragma warning(disable : 4100)
#endif

enum { kTime = 0, kFirstInput = 1 };

typedef struct {
  Logger logger;
  void* environment;
  const char* name; /* its characters follow the instance */
  int has_outputs;
  int has_jacobian;
  double values[kVariables];
  double jacobian[kOutputs * kInputs];
} Instance;

/* All that the importer can set. */
typedef struct {
  double values[kFirstOutput];
} State;

static void LogError(Logger logger, void* environment, const char* name, const char* message);

static Status Fail(const Instance* instance, const char* format, ...) {
  char message[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  if (instance && instance->logger) {
    LogError(instance->logger, instance->environment, instance->name, message);
  }
  return kError;
}

static Status Unsupported(void* instance, const char* call) {
  return Fail((const Instance*)instance, "%s: this FMU does not support that call", call);
}

/* For lists of a kind that the model has none of, such as states or strings. */
static Status RequireEmpty(void* instance, const char* call, size_t count) {
  if (count == 0) return kOk;
  return Fail((const Instance*)instance, "%s: this FMU has no variable of that kind", call);
}

static Status Restore(void* self, const void* state) {
  Instance* instance = (Instance*)self;
  if (!instance || !state) return Fail(instance, "the state to restore must not be NULL");
  memcpy(instance->values, state, sizeof(State));
  instance->has_outputs = instance->has_jacobian = 0;
  return kOk;
}

static Status Reset(void* instance) { return Restore(instance, kStart); }

static void* Create(const char* name, const char* token, Logger logger, void* environment) {
  const char* const text = name ? name : "";
  const int is_ours = token && strcmp(token, kToken) == 0;
  Instance* instance = is_ours ? (Instance*)calloc(1, sizeof(Instance) + strlen(text) + 1) : NULL;
  if (!instance) {
    const char* const reason =
        is_ours ? "out of memory" : "this binary does not belong to that modelDescription.xml";
    if (logger) LogError(logger, environment, text, reason);
    return NULL;
  }
  instance->logger = logger;
  instance->environment = environment;
  instance->name = (const char*)memcpy(instance + 1, text, strlen(text));
  Reset(instance);
  return instance;
}

static Status SetTime(void* instance, double time) {
  if (!instance) return kError;
  ((Instance*)instance)->values[kTime] = time;
  return kOk;
}

/* ---- Variables ---- */

static int IsInput(unsigned reference) {
  return reference >= kFirstInput && reference < kFirstInput + kInputs;
}

static int IsCategory(unsigned reference) {
  return IsInput(reference) && kItems[reference - kFirstInput] > 0;
}

static int IsItem(unsigned reference, double value) {
  return value >= 1 && value <= kItems[reference - kFirstInput];
}

/* The network takes a category as the index of its label, and a gap as NaN. */
static void ReadInputs(const Instance* instance, double* x) {
  const int* labels = kLabelOfItem;
  for (int input = 0; input < kInputs; ++input) {
    x[input] = instance->values[kFirstInput + input];
    if (kItems[input] == 0) continue;
    const int label = labels[(int)x[input]];
    x[input] = label < 0 ? (double)NAN : label;
    labels += kItems[input];
  }
}

static Status Get(void* self, const char* call, unsigned reference, int is_category,
                  double* value) {
  Instance* instance = (Instance*)self;
  if (!instance || reference >= kVariables || IsCategory(reference) != is_category) {
    return Fail(instance, "%s: no variable of that type has the reference %u", call, reference);
  }
  if (reference >= kFirstOutput && !instance->has_outputs) {
    double x[kInputs];
    ReadInputs(instance, x);
    Compute(x, instance->values);
    instance->has_outputs = 1;
  }
  *value = instance->values[reference];
  return kOk;
}

static Status Set(void* self, const char* call, unsigned reference, int is_category, double value) {
  Instance* instance = (Instance*)self;
  if (!instance || reference == kTime || reference >= kFirstOutput ||
      IsCategory(reference) != is_category) {
    return Fail(instance, "%s: no input of that type has the reference %u", call, reference);
  }
  if (is_category && !IsItem(reference, value)) {
    return Fail(instance, "%s: reference %u is given %g; it must be from 1 to %d", call, reference,
                value, kItems[reference - kFirstInput]);
  }
  if (!IsInput(reference) && !(value > 0 && value < 1 && value <= kMaxLevel)) {
    return Fail(instance, "%s: the level is %g; it must be above 0, below 1 and at most %g", call,
                value, kMaxLevel);
  }
  instance->values[reference] = value;
  instance->has_outputs = instance->has_jacobian = 0;
  return kOk;
}

static Status GetReals(void* instance, const char* call, const Reference* references, size_t count,
                       double* values) {
  for (size_t at = 0; at < count; ++at) {
    if (Get(instance, call, references[at], 0, &values[at]) != kOk) return kError;
  }
  return kOk;
}

static Status SetReals(void* instance, const char* call, const Reference* references, size_t count,
                       const double* values) {
  for (size_t at = 0; at < count; ++at) {
    if (Set(instance, call, references[at], 0, values[at]) != kOk) return kError;
  }
  return kOk;
}

static Status GetCategories(void* instance, const char* call, const Reference* references,
                            size_t count, Category* values) {
  for (size_t at = 0; at < count; ++at) {
    double value = 0;
    if (Get(instance, call, references[at], 1, &value) != kOk) return kError;
    values[at] = (Category)value;
  }
  return kOk;
}

static Status SetCategories(void* instance, const char* call, const Reference* references,
                            size_t count, const Category* values) {
  for (size_t at = 0; at < count; ++at) {
    if (Set(instance, call, references[at], 1, (double)values[at]) != kOk) return kError;
  }
  return kOk;
}

/* ---- Derivatives ---- */

/* The outputs that follow the model's own are flags and labels, whose slopes are zero, and from
 * kFirstErrorBar the error bars. */
static double Slope(const Instance* instance, unsigned unknown, unsigned known) {
  if (unknown >= kFirstOutput + kOutputs || !IsInput(known)) return 0;
  return instance->jacobian[(unknown - kFirstOutput) * kInputs + (known - kFirstInput)];
}

/* The Jacobian of the unknowns along the knowns, or its transpose, times the seed. */
static Status Differentiate(void* self, const char* call, const Reference* unknowns,
                            size_t unknown_count, const Reference* knowns, size_t known_count,
                            int is_adjoint, const double* seed, double* result) {
  Instance* instance = (Instance*)self;
  if (!instance) return kError;
  for (size_t row = 0; row < unknown_count; ++row) {
    if (unknowns[row] < kFirstOutput || unknowns[row] >= kFirstErrorBar) {
      return Fail(instance, "%s: the unknown %u must be an output, and not an error bar", call,
                  (unsigned)unknowns[row]);
    }
  }
  for (size_t column = 0; column < known_count; ++column) {
    if (knowns[column] >= kFirstOutput) {
      return Fail(instance, "%s: the known %u must be an input", call, (unsigned)knowns[column]);
    }
  }
  if (!instance->has_jacobian) {
    double x[kInputs], y[kOutputs];
    ReadInputs(instance, x);
    ComputeJacobian(x, y, instance->jacobian);
    instance->has_jacobian = 1;
  }
  for (size_t at = 0; at < (is_adjoint ? known_count : unknown_count); ++at) result[at] = 0;
  for (size_t row = 0; row < unknown_count; ++row) {
    for (size_t column = 0; column < known_count; ++column) {
      const double slope = Slope(instance, unknowns[row], knowns[column]);
      result[is_adjoint ? column : row] += slope * seed[is_adjoint ? row : column];
    }
  }
  return kOk;
}

/* ---- Saved states ---- */

/* *state is allocated if it is NULL. */
static Status CopyState(void* instance, const void* bytes, void** state) {
  if (!*state) *state = malloc(sizeof(State));
  if (!*state) return Fail((const Instance*)instance, "out of memory");
  memcpy(*state, bytes, sizeof(State));
  return kOk;
}

static Status SaveState(void* instance, void** state) {
  if (!instance) return kError;
  return CopyState(instance, ((Instance*)instance)->values, state);
}

static Status FreeState(void** state) {
  if (!state) return kOk;
  free(*state);
  *state = NULL;
  return kOk;
}

static Status StateSize(size_t* size) {
  *size = sizeof(State);
  return kOk;
}

static Status Serialize(void* instance, const void* state, void* bytes, size_t size) {
  if (!state || size < sizeof(State)) {
    return Fail((const Instance*)instance, "a state needs %u bytes", (unsigned)sizeof(State));
  }
  memcpy(bytes, state, sizeof(State));
  return kOk;
}

static int IsState(const void* bytes, size_t size) {
  State state;
  if (size != sizeof state) return 0;
  memcpy(&state, bytes, sizeof state);
  for (unsigned reference = 0; reference < kFirstOutput; ++reference) {
    if (IsCategory(reference) && !IsItem(reference, state.values[reference])) return 0;
  }
  return 1;
}

static Status Deserialize(void* instance, const void* bytes, size_t size, void** state) {
  *state = NULL;
  if (IsState(bytes, size)) return CopyState(instance, bytes, state);
  return Fail((const Instance*)instance, "those bytes are not a state of this FMU");
}

/* ---- For the standard's functions, all of which must exist ---- */

#if defined(UAT_FMU_STANDALONE) && (defined(_WIN32) || defined(__CYGWIN__))
#define EXPORT __declspec(dllexport)
#elif defined(UAT_FMU_STANDALONE) && defined(__GNUC__)
#define EXPORT __attribute__((visibility("default")))
#else
#define EXPORT /* left to the standard's header, or to the linker */
#endif

#define NOTHING_TO_DO(name, parameters) \
  EXPORT Status name parameters { return kOk; }
#define ONLY_EMPTY(name, parameters) \
  EXPORT Status name parameters { return RequireEmpty(instance, __func__, n); }
#define UNSUPPORTED(name, parameters) \
  EXPORT Status name parameters { return Unsupported(instance, __func__); }
