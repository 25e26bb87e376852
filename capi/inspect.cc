// What a program that only runs a model needs of it: its life, sizes, domain, names and notes.
#include "boundary.h"

using namespace uat;
using namespace uat::capi;

namespace {

int64_t Count(const char* call, const uat_model* model, int64_t (Model::*count)() const) {
  if (model != nullptr) return (model->model.*count)();
  return Guarded(call, [&] { Unwrap(model); });
}

std::string_view NameAt(const std::vector<std::string>& names, int64_t index, int64_t count) {
  RequireIndex("index", index, count);
  return names.empty() ? std::string_view() : names[index];
}

}  // namespace

void uat_destroy(uat_model* model) { delete model; }

uat_status uat_copy(const uat_model* model, uat_model** copy) {
  return Guarded(__func__, [&] {
    uat_model*& result = Cleared("copy", copy);
    result = new uat_model{Unwrap(model)};
  });
}

int64_t uat_input_count(const uat_model* model) { return Count(__func__, model, &Model::inputs); }

int64_t uat_output_count(const uat_model* model) { return Count(__func__, model, &Model::outputs); }

int64_t uat_parameter_count(const uat_model* model) {
  return Count(__func__, model, &Model::parameter_count);
}

int64_t uat_piece_count(const uat_model* model) {
  return Count(__func__, model, &Model::piece_count);
}

uat_status uat_get_domain(const uat_model* model, double* lower, double* upper) {
  return Guarded(__func__, [&] {
    const Box& domain = Unwrap(model).domain();
    std::ranges::copy(domain.lower, &Required("lower", lower));
    std::ranges::copy(domain.upper, &Required("upper", upper));
  });
}

uat_status uat_get_input_name(const uat_model* model, int64_t index, char* buffer, int64_t capacity,
                              int64_t* length) {
  return Guarded(__func__, [&] {
    const Model& target = Unwrap(model);
    ReturnText(NameAt(target.input_names(), index, target.inputs()), buffer, capacity, length);
  });
}

uat_status uat_get_output_name(const uat_model* model, int64_t index, char* buffer,
                               int64_t capacity, int64_t* length) {
  return Guarded(__func__, [&] {
    const Model& target = Unwrap(model);
    ReturnText(NameAt(target.output_names(), index, target.outputs()), buffer, capacity, length);
  });
}

uat_status uat_get_notes(const uat_model* model, char* buffer, int64_t capacity, int64_t* length) {
  return Guarded(__func__, [&] { ReturnText(Unwrap(model).notes(), buffer, capacity, length); });
}
