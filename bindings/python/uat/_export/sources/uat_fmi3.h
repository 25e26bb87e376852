/* The functions of FMI 3, for Model Exchange and Co-Simulation. Each has the standard's signature,
 * and leaves its work to uat_instance.h, which both versions share.
 *
 * The standard leaves its headers to the tool that compiles an FMU. With UAT_FMU_STANDALONE the few
 * types below stand in for them, and the result is a shared library with unprefixed names. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef UAT_FMU_STANDALONE
typedef int fmi3Status;
typedef int fmi3DependencyKind;
typedef int fmi3IntervalQualifier;
enum { fmi3OK = 0, fmi3Error = 3 };
typedef void (*fmi3LogMessageCallback)(void*, fmi3Status, const char*, const char*);
/* These are never called. */
typedef void (*fmi3IntermediateUpdateCallback)(void);
typedef void (*fmi3ClockUpdateCallback)(void);
typedef void (*fmi3LockPreemptionCallback)(void);
typedef void (*fmi3UnlockPreemptionCallback)(void);
#else
#include "fmi3Functions.h"
#endif

typedef fmi3Status Status;
typedef fmi3LogMessageCallback Logger;
typedef uint32_t Reference;
typedef int64_t Category;
static const Status kOk = fmi3OK;
static const Status kError = fmi3Error;

#include "uat_instance.h"

static void LogError(Logger logger, void* environment, const char* name, const char* message) {
  logger(environment, fmi3Error, "logStatusError", message);
}

static Status WrongCount(void* instance, const char* call) {
  return Fail((const Instance*)instance, "%s: each variable has exactly one value", call);
}

/* ---- The life of an instance ---- */

EXPORT const char* fmi3GetVersion(void) { return "3.0"; }

EXPORT void* fmi3InstantiateModelExchange(const char* name, const char* token,
                                          const char* resources, bool visible, bool logging,
                                          void* environment, Logger logger) {
  return Create(name, token, logger, environment);
}

EXPORT void* fmi3InstantiateCoSimulation(const char* name, const char* token, const char* resources,
                                         bool visible, bool logging, bool uses_events,
                                         bool may_return_early, const Reference* intermediates,
                                         size_t n, void* environment, Logger logger,
                                         fmi3IntermediateUpdateCallback update) {
  return Create(name, token, logger, environment);
}

EXPORT void* fmi3InstantiateScheduledExecution(const char* name, const char* token,
                                               const char* resources, bool visible, bool logging,
                                               void* environment, Logger logger,
                                               fmi3ClockUpdateCallback update,
                                               fmi3LockPreemptionCallback lock,
                                               fmi3UnlockPreemptionCallback unlock) {
  if (logger) LogError(logger, environment, name, "this FMU has no Scheduled Execution");
  return NULL;
}

EXPORT void fmi3FreeInstance(void* instance) { free(instance); }

EXPORT Status fmi3Reset(void* instance) { return Reset(instance); }

EXPORT Status fmi3EnterInitializationMode(void* instance, bool has_tolerance, double tolerance,
                                          double start, bool has_stop, double stop) {
  return SetTime(instance, start);
}

NOTHING_TO_DO(fmi3SetDebugLogging, (void* instance, bool on, size_t n, const char* const names[]))
NOTHING_TO_DO(fmi3ExitInitializationMode, (void* instance))
NOTHING_TO_DO(fmi3Terminate, (void* instance))
UNSUPPORTED(fmi3EnterConfigurationMode, (void* instance))
UNSUPPORTED(fmi3ExitConfigurationMode, (void* instance))

/* ---- Variables ---- */

EXPORT Status fmi3GetFloat64(void* instance, const Reference* references, size_t n, double* values,
                             size_t value_count) {
  if (value_count != n) return WrongCount(instance, __func__);
  return GetReals(instance, __func__, references, n, values);
}

EXPORT Status fmi3SetFloat64(void* instance, const Reference* references, size_t n,
                             const double* values, size_t value_count) {
  if (value_count != n) return WrongCount(instance, __func__);
  return SetReals(instance, __func__, references, n, values);
}

EXPORT Status fmi3GetInt64(void* instance, const Reference* references, size_t n, int64_t* values,
                           size_t value_count) {
  if (value_count != n) return WrongCount(instance, __func__);
  return GetCategories(instance, __func__, references, n, values);
}

EXPORT Status fmi3SetInt64(void* instance, const Reference* references, size_t n,
                           const int64_t* values, size_t value_count) {
  if (value_count != n) return WrongCount(instance, __func__);
  return SetCategories(instance, __func__, references, n, values);
}

#define UNUSED_TYPE(getter, setter, Type)                                                    \
  ONLY_EMPTY(getter, (void* instance, const Reference* r, size_t n, Type v[], size_t count)) \
  ONLY_EMPTY(setter, (void* instance, const Reference* r, size_t n, Type const v[], size_t count))

UNUSED_TYPE(fmi3GetFloat32, fmi3SetFloat32, float)
UNUSED_TYPE(fmi3GetInt8, fmi3SetInt8, int8_t)
UNUSED_TYPE(fmi3GetUInt8, fmi3SetUInt8, uint8_t)
UNUSED_TYPE(fmi3GetInt16, fmi3SetInt16, int16_t)
UNUSED_TYPE(fmi3GetUInt16, fmi3SetUInt16, uint16_t)
UNUSED_TYPE(fmi3GetInt32, fmi3SetInt32, int32_t)
UNUSED_TYPE(fmi3GetUInt32, fmi3SetUInt32, uint32_t)
UNUSED_TYPE(fmi3GetUInt64, fmi3SetUInt64, uint64_t)
UNUSED_TYPE(fmi3GetBoolean, fmi3SetBoolean, bool)
UNUSED_TYPE(fmi3GetString, fmi3SetString, const char*)
ONLY_EMPTY(fmi3GetBinary, (void* instance, const Reference* r, size_t n, size_t* sizes,
                           const uint8_t** v, size_t count))
ONLY_EMPTY(fmi3SetBinary, (void* instance, const Reference* r, size_t n, const size_t* sizes,
                           const uint8_t* const* v, size_t count))

EXPORT Status fmi3GetDirectionalDerivative(void* instance, const Reference* unknowns,
                                           size_t unknown_count, const Reference* knowns,
                                           size_t known_count, const double* seed,
                                           size_t seed_count, double* result, size_t result_count) {
  if (seed_count != known_count || result_count != unknown_count) {
    return WrongCount(instance, __func__);
  }
  return Differentiate(instance, __func__, unknowns, unknown_count, knowns, known_count, 0, seed,
                       result);
}

EXPORT Status fmi3GetAdjointDerivative(void* instance, const Reference* unknowns,
                                       size_t unknown_count, const Reference* knowns,
                                       size_t known_count, const double* seed, size_t seed_count,
                                       double* result, size_t result_count) {
  if (seed_count != unknown_count || result_count != known_count) {
    return WrongCount(instance, __func__);
  }
  return Differentiate(instance, __func__, unknowns, unknown_count, knowns, known_count, 1, seed,
                       result);
}

UNSUPPORTED(fmi3GetNumberOfVariableDependencies, (void* instance, Reference r, size_t* n))
UNSUPPORTED(fmi3GetVariableDependencies,
            (void* instance, Reference r, size_t* elements, Reference* knowns,
             size_t* known_elements, fmi3DependencyKind* kinds, size_t n))

/* ---- Saved states ---- */

EXPORT Status fmi3GetFMUState(void* instance, void** state) { return SaveState(instance, state); }

EXPORT Status fmi3SetFMUState(void* instance, void* state) { return Restore(instance, state); }

EXPORT Status fmi3FreeFMUState(void* instance, void** state) { return FreeState(state); }

EXPORT Status fmi3SerializedFMUStateSize(void* instance, void* state, size_t* size) {
  return StateSize(size);
}

EXPORT Status fmi3SerializeFMUState(void* instance, void* state, uint8_t* bytes, size_t size) {
  return Serialize(instance, state, bytes, size);
}

EXPORT Status fmi3DeserializeFMUState(void* instance, const uint8_t* bytes, size_t size,
                                      void** state) {
  return Deserialize(instance, bytes, size, state);
}

/* ---- Model Exchange: there are no states and no events ---- */

EXPORT Status fmi3SetTime(void* instance, double time) { return SetTime(instance, time); }

EXPORT Status fmi3UpdateDiscreteStates(void* instance, bool* again, bool* terminate,
                                       bool* new_nominals, bool* new_states, bool* has_next_time,
                                       double* next_time) {
  *again = *terminate = *new_nominals = *new_states = *has_next_time = false;
  *next_time = 0;
  return kOk;
}

EXPORT Status fmi3CompletedIntegratorStep(void* instance, bool is_final, bool* has_event,
                                          bool* terminate) {
  *has_event = *terminate = false;
  return kOk;
}

EXPORT Status fmi3GetNumberOfEventIndicators(void* instance, size_t* n) {
  *n = 0;
  return kOk;
}

EXPORT Status fmi3GetNumberOfContinuousStates(void* instance, size_t* n) {
  *n = 0;
  return kOk;
}

NOTHING_TO_DO(fmi3EnterEventMode, (void* instance))
NOTHING_TO_DO(fmi3EvaluateDiscreteStates, (void* instance))
NOTHING_TO_DO(fmi3EnterContinuousTimeMode, (void* instance))
ONLY_EMPTY(fmi3SetContinuousStates, (void* instance, const double* v, size_t n))
ONLY_EMPTY(fmi3GetContinuousStates, (void* instance, double* v, size_t n))
ONLY_EMPTY(fmi3GetContinuousStateDerivatives, (void* instance, double* v, size_t n))
ONLY_EMPTY(fmi3GetEventIndicators, (void* instance, double* v, size_t n))
ONLY_EMPTY(fmi3GetNominalsOfContinuousStates, (void* instance, double* v, size_t n))

/* ---- Co-Simulation: a step only moves the time ---- */

EXPORT Status fmi3DoStep(void* instance, double time, double step, bool is_final, bool* has_event,
                         bool* terminate, bool* is_early, double* reached) {
  *has_event = *terminate = *is_early = false;
  *reached = time + step;
  return SetTime(instance, time + step);
}

NOTHING_TO_DO(fmi3EnterStepMode, (void* instance))
UNSUPPORTED(fmi3GetOutputDerivatives, (void* instance, const Reference* r, size_t n,
                                       const int32_t* orders, double* v, size_t count))

/* ---- Clocks: there are none ---- */

ONLY_EMPTY(fmi3GetClock, (void* instance, const Reference* r, size_t n, bool* v))
ONLY_EMPTY(fmi3SetClock, (void* instance, const Reference* r, size_t n, const bool* v))
ONLY_EMPTY(fmi3GetShiftDecimal, (void* instance, const Reference* r, size_t n, double* v))
ONLY_EMPTY(fmi3SetShiftDecimal, (void* instance, const Reference* r, size_t n, const double* v))
ONLY_EMPTY(fmi3GetIntervalDecimal,
           (void* instance, const Reference* r, size_t n, double* v, fmi3IntervalQualifier* kinds))
ONLY_EMPTY(fmi3SetIntervalDecimal, (void* instance, const Reference* r, size_t n, const double* v))
ONLY_EMPTY(fmi3GetShiftFraction,
           (void* instance, const Reference* r, size_t n, uint64_t* above, uint64_t* below))
ONLY_EMPTY(fmi3SetShiftFraction, (void* instance, const Reference* r, size_t n,
                                  const uint64_t* above, const uint64_t* below))
ONLY_EMPTY(fmi3GetIntervalFraction, (void* instance, const Reference* r, size_t n, uint64_t* above,
                                     uint64_t* below, fmi3IntervalQualifier* kinds))
ONLY_EMPTY(fmi3SetIntervalFraction, (void* instance, const Reference* r, size_t n,
                                     const uint64_t* above, const uint64_t* below))
UNSUPPORTED(fmi3ActivateModelPartition, (void* instance, Reference clock, double time))
