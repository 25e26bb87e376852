/* The functions of FMI 2, for Model Exchange and Co-Simulation. Each has the standard's signature,
 * and leaves its work to uat_instance.h, which both versions share.
 *
 * The standard leaves its headers to the tool that compiles an FMU. With UAT_FMU_STANDALONE the few
 * types below stand in for them, and the result is a shared library with unprefixed names. */
#include <stddef.h>

#ifdef UAT_FMU_STANDALONE
typedef int fmi2Status;
typedef int fmi2Type;
typedef int fmi2StatusKind;
enum { fmi2OK = 0, fmi2Discard = 2, fmi2Error = 3 };
enum { fmi2LastSuccessfulTime = 2, fmi2Terminated = 3 };
typedef void (*fmi2CallbackLogger)(void*, const char*, fmi2Status, const char*, const char*, ...);
typedef struct {
  fmi2CallbackLogger logger;
  void (*unused[3])(void);
  void* componentEnvironment;
} fmi2CallbackFunctions;
typedef struct {
  int flags[5];
  double next_time;
} fmi2EventInfo;
#else
#include "fmi2Functions.h"
#endif

typedef fmi2Status Status;
typedef fmi2CallbackLogger Logger;
typedef unsigned Reference;
typedef int Category;
static const Status kOk = fmi2OK;
static const Status kError = fmi2Error;

#include "uat_instance.h"

/* The logger takes a format. No message has a percent sign, or any text of the user's. */
static void LogError(Logger logger, void* environment, const char* name, const char* message) {
  logger(environment, name, fmi2Error, "logStatusError", message);
}

/* ---- The life of an instance ---- */

EXPORT const char* fmi2GetTypesPlatform(void) { return "default"; }

EXPORT const char* fmi2GetVersion(void) { return "2.0"; }

EXPORT void* fmi2Instantiate(const char* name, fmi2Type type, const char* token,
                             const char* resources, const fmi2CallbackFunctions* callbacks,
                             int visible, int logging) {
  if (!callbacks) return Create(name, token, NULL, NULL);
  return Create(name, token, callbacks->logger, callbacks->componentEnvironment);
}

EXPORT void fmi2FreeInstance(void* instance) { free(instance); }

EXPORT Status fmi2Reset(void* instance) { return Reset(instance); }

EXPORT Status fmi2SetupExperiment(void* instance, int has_tolerance, double tolerance, double start,
                                  int has_stop, double stop) {
  return SetTime(instance, start);
}

NOTHING_TO_DO(fmi2SetDebugLogging, (void* instance, int on, size_t n, const char* const names[]))
NOTHING_TO_DO(fmi2EnterInitializationMode, (void* instance))
NOTHING_TO_DO(fmi2ExitInitializationMode, (void* instance))
NOTHING_TO_DO(fmi2Terminate, (void* instance))

/* ---- Variables ---- */

EXPORT Status fmi2GetReal(void* instance, const Reference* references, size_t n, double* values) {
  return GetReals(instance, __func__, references, n, values);
}

EXPORT Status fmi2SetReal(void* instance, const Reference* references, size_t n,
                          const double* values) {
  return SetReals(instance, __func__, references, n, values);
}

EXPORT Status fmi2GetInteger(void* instance, const Reference* references, size_t n, int* values) {
  return GetCategories(instance, __func__, references, n, values);
}

EXPORT Status fmi2SetInteger(void* instance, const Reference* references, size_t n,
                             const int* values) {
  return SetCategories(instance, __func__, references, n, values);
}

ONLY_EMPTY(fmi2GetBoolean, (void* instance, const Reference* r, size_t n, int* v))
ONLY_EMPTY(fmi2SetBoolean, (void* instance, const Reference* r, size_t n, const int* v))
ONLY_EMPTY(fmi2GetString, (void* instance, const Reference* r, size_t n, const char** v))
ONLY_EMPTY(fmi2SetString, (void* instance, const Reference* r, size_t n, const char* const* v))

EXPORT Status fmi2GetDirectionalDerivative(void* instance, const Reference* unknowns,
                                           size_t unknown_count, const Reference* knowns,
                                           size_t known_count, const double* seed, double* result) {
  return Differentiate(instance, __func__, unknowns, unknown_count, knowns, known_count, 0, seed,
                       result);
}

/* ---- Saved states ---- */

EXPORT Status fmi2GetFMUstate(void* instance, void** state) { return SaveState(instance, state); }

EXPORT Status fmi2SetFMUstate(void* instance, void* state) { return Restore(instance, state); }

EXPORT Status fmi2FreeFMUstate(void* instance, void** state) { return FreeState(state); }

EXPORT Status fmi2SerializedFMUstateSize(void* instance, void* state, size_t* size) {
  return StateSize(size);
}

EXPORT Status fmi2SerializeFMUstate(void* instance, void* state, char* bytes, size_t size) {
  return Serialize(instance, state, bytes, size);
}

EXPORT Status fmi2DeSerializeFMUstate(void* instance, const char* bytes, size_t size,
                                      void** state) {
  return Deserialize(instance, bytes, size, state);
}

/* ---- Model Exchange: there are no states and no events ---- */

EXPORT Status fmi2SetTime(void* instance, double time) { return SetTime(instance, time); }

EXPORT Status fmi2NewDiscreteStates(void* instance, fmi2EventInfo* events) {
  memset(events, 0, sizeof *events);
  return kOk;
}

EXPORT Status fmi2CompletedIntegratorStep(void* instance, int is_final, int* has_event,
                                          int* terminate) {
  *has_event = *terminate = 0;
  return kOk;
}

NOTHING_TO_DO(fmi2EnterEventMode, (void* instance))
NOTHING_TO_DO(fmi2EnterContinuousTimeMode, (void* instance))
ONLY_EMPTY(fmi2SetContinuousStates, (void* instance, const double* v, size_t n))
ONLY_EMPTY(fmi2GetContinuousStates, (void* instance, double* v, size_t n))
ONLY_EMPTY(fmi2GetDerivatives, (void* instance, double* v, size_t n))
ONLY_EMPTY(fmi2GetEventIndicators, (void* instance, double* v, size_t n))
ONLY_EMPTY(fmi2GetNominalsOfContinuousStates, (void* instance, double* v, size_t n))

/* ---- Co-Simulation: a step only moves the time ---- */

EXPORT Status fmi2DoStep(void* instance, double time, double step, int is_final) {
  return SetTime(instance, time + step);
}

UNSUPPORTED(fmi2CancelStep, (void* instance))
UNSUPPORTED(fmi2SetRealInputDerivatives,
            (void* instance, const Reference* r, size_t n, const int* orders, const double* v))
UNSUPPORTED(fmi2GetRealOutputDerivatives,
            (void* instance, const Reference* r, size_t n, const int* orders, double* v))

EXPORT Status fmi2GetRealStatus(void* instance, fmi2StatusKind kind, double* value) {
  return kind == fmi2LastSuccessfulTime ? Get(instance, __func__, kTime, 0, value) : fmi2Discard;
}

EXPORT Status fmi2GetBooleanStatus(void* instance, fmi2StatusKind kind, int* value) {
  *value = 0;
  return kind == fmi2Terminated ? fmi2OK : fmi2Discard;
}

EXPORT Status fmi2GetStatus(void* instance, fmi2StatusKind kind, Status* value) {
  return fmi2Discard;
}

EXPORT Status fmi2GetIntegerStatus(void* instance, fmi2StatusKind kind, int* value) {
  return fmi2Discard;
}

EXPORT Status fmi2GetStringStatus(void* instance, fmi2StatusKind kind, const char** value) {
  return fmi2Discard;
}
