// A model's scalings and description, and changing its domain, names and notes.
#include "boundary.h"
#include "model/describe.h"

using namespace uat;
using namespace uat::capi;

namespace {

void GetScaling(const Scaling& scaling, double* shift, double* scale, int32_t* logarithmic) {
  for (int64_t index = 0; index < std::ssize(scaling.columns()); ++index) {
    if (shift != nullptr) shift[index] = scaling[index].shift;
    if (scale != nullptr) scale[index] = scaling[index].scale;
    if (logarithmic != nullptr) logarithmic[index] = scaling[index].logarithmic ? 1 : 0;
  }
}

Scaling Changed(const Scaling& scaling, const double* shift, const double* scale,
                const int32_t* logarithmic) {
  std::vector<Scaling::Column> columns = scaling.columns();
  for (size_t index = 0; index < columns.size(); ++index) {
    if (shift != nullptr) columns[index].shift = shift[index];
    if (scale != nullptr) columns[index].scale = scale[index];
    if (logarithmic == nullptr) continue;
    RequireIndex(Join("logarithmic[", index, "]"), logarithmic[index], 2);
    columns[index].logarithmic = logarithmic[index] == 1;
  }
  return Scaling(std::move(columns));
}

std::vector<std::string> Names(const char* const* names, int64_t count, int64_t columns) {
  if (count != 0 && count != columns) {
    Fail(Fault::kInvalidArgument, "the count of names is ", count, "; it must be 0 or ", columns);
  }
  return Texts("names", names, count);
}

}  // namespace

uat_status uat_get_input_scaling(const uat_model* model, double* shift, double* scale,
                                 int32_t* logarithmic) {
  return Guarded(__func__, [&] {
    const Model& source = Unwrap(model);
    if (shift != nullptr || scale != nullptr)
      GetScaling(source.network().input_scaling(), shift, scale, nullptr);
    for (int64_t input = 0; logarithmic != nullptr && input < source.inputs(); ++input) {
      logarithmic[input] = source.IsLogarithmicInput(input) ? 1 : 0;
    }
  });
}

uat_status uat_set_input_scaling(uat_model* model, const double* shift, const double* scale,
                                 const int32_t* logarithmic) {
  return Guarded(__func__, [&] {
    Unwrap(model).ChangeNetwork([&](Network& network) {
      network.SetInputScaling(Changed(network.input_scaling(), shift, scale, logarithmic));
    });
  });
}

uat_status uat_get_output_scaling(const uat_model* model, double* shift, double* scale,
                                  int32_t* logarithmic) {
  return Guarded(__func__,
                 [&] { GetScaling(Unwrap(model).output_scaling(), shift, scale, logarithmic); });
}

uat_status uat_set_output_scaling(uat_model* model, const double* shift, const double* scale,
                                  const int32_t* logarithmic) {
  return Guarded(__func__, [&] {
    Unwrap(model).ChangeNetwork([&](Network& network) {
      network.SetOutputScaling(Changed(network.output_scaling(), shift, scale, logarithmic));
    });
  });
}

uat_status uat_set_domain(uat_model* model, const double* lower, const double* upper) {
  return Guarded(__func__, [&] {
    Model& target = Unwrap(model);
    target.SetDomain(
        {Vector("lower", lower, target.inputs()), Vector("upper", upper, target.inputs())});
  });
}

uat_status uat_set_input_names(uat_model* model, const char* const* names, int64_t count) {
  return Guarded(__func__, [&] {
    Model& target = Unwrap(model);
    target.SetInputNames(Names(names, count, target.inputs()));
  });
}

uat_status uat_set_output_names(uat_model* model, const char* const* names, int64_t count) {
  return Guarded(__func__, [&] {
    Model& target = Unwrap(model);
    target.SetOutputNames(Names(names, count, target.outputs()));
  });
}

uat_status uat_set_notes(uat_model* model, const char* notes) {
  return Guarded(__func__, [&] { Unwrap(model).SetNotes(std::string(Text("notes", notes))); });
}

uat_status uat_describe(const uat_model* model, char* buffer, int64_t capacity, int64_t* length) {
  return Guarded(__func__,
                 [&] { ReturnText(Describe(Unwrap(model)).Dump(), buffer, capacity, length); });
}
