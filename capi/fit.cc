// Data, and fitting to them.
#include "fit/fit.h"

#include "fit/epoch.h"
#include "long_call.h"

using namespace uat;
using namespace uat::capi;

struct uat_data {
  Data data;
  int64_t rank = 0;
  int64_t ranks = 1;
  uat_sum_callback sum = nullptr;
  void* sum_user = nullptr;
};

namespace {

template <class T>
void SetArray(uat_data* data, const char* name, const T* values, int64_t rows, int64_t columns,
              int64_t stride) {
  Table& table = Required("data", data).data.Named(Text("name", name));
  if (columns < 1)
    Fail(Fault::kInvalidArgument, name, " has ", columns, " columns; it needs at least 1");
  if (stride < columns) {
    Fail(Fault::kInvalidArgument, "stride is ", stride, "; it must be at least the ", columns,
         " columns");
  }
  table = Rows("values", values, rows, stride).Columns(0, columns);
}

Team TeamOf(const uat_data& data, FloatMode host) {
  return {data.rank, data.ranks, [&data, host](std::span<double> values) {
            const ScopedFloatMode mode(host);
            return data.sum(data.sum_user, values.data(), std::ssize(values)) == 0;
          }};
}

}  // namespace

uat_status uat_data_create(uat_data** data) {
  return Guarded(__func__, [&] {
    uat_data*& result = Cleared("data", data);
    result = new uat_data;
  });
}

void uat_data_destroy(uat_data* data) { delete data; }

uat_status uat_data_set(uat_data* data, const char* name, const double* values, int64_t rows,
                        int64_t columns, int64_t stride) {
  return Guarded(__func__, [&] { SetArray(data, name, values, rows, columns, stride); });
}

uat_status uat_data_set_f32(uat_data* data, const char* name, const float* values, int64_t rows,
                            int64_t columns, int64_t stride) {
  return Guarded(__func__, [&] { SetArray(data, name, values, rows, columns, stride); });
}

uat_status uat_data_set_categories(uat_data* data, int64_t input, const char* const* labels,
                                   int64_t count) {
  static_assert(UAT_MAX_CATEGORY_LABELS == kMaxCategoryLabels);
  return Guarded(__func__, [&] {
    Data& target = Required("data", data).data;
    RequireIndex("input", input, kMaxWidth);
    RequireLabelCount(input, count);
    std::vector<std::string> texts = Texts("labels", labels, count);
    RequireCategoryLabels(input, texts);
    if (count == 0) {
      target.labels.erase(input);
    } else {
      target.labels[input] = std::move(texts);
    }
  });
}

uat_status uat_data_set_ranks(uat_data* data, int64_t rank, int64_t ranks, uat_sum_callback sum,
                              void* user) {
  return Guarded(__func__, [&] {
    uat_data& target = Required("data", data);
    RequireSize("ranks", ranks);
    RequireIndex("rank", rank, ranks);
    if (sum == nullptr) Fail(Fault::kInvalidArgument, "sum is NULL");
    target = {std::move(target.data), rank, ranks, sum, user};
  });
}

uat_status uat_fit(const uat_data* data, const uat_model* start, const uat_options* options,
                   uat_model** model) {
  const FloatMode host = FloatMode::Current();
  const char* const call = __func__;
  return Guarded(call, [&] {
    if (model != nullptr) *model = nullptr;
    const Team team = TeamOf(Required("data", data), host);
    std::unique_ptr<uat_model> result;
    uat_status status = UAT_OK;
    team.Together([&] {
      Required("model", model);
      Result fit = Fit(data->data, start != nullptr ? &start->model : nullptr,
                       OptionsFor("fit", options), team, ProgressOf(options, host));
      result.reset(new uat_model{std::move(fit.model)});
      status = StatusOf(call, fit);
    });
    *model = result.release();
    return status;
  });
}

uat_status uat_fit_epoch(uat_model* model, const uat_data* data, const uat_options* options,
                         double* state, double* loss) {
  return Guarded(__func__, [&] {
    Unwrap(model).ChangeNetwork([&](Network& network) {
      if (Required("data", data).ranks > 1) Fail(Fault::kUnsupported, "an epoch cannot span ranks");
      const double value =
          FitEpoch(network, data->data, ParseFitSettings(OptionsFor("fit_epoch", options)),
                   Array("state", state, 1 + 2 * std::ssize(network.parameters())));
      if (loss != nullptr) *loss = value;
    });
  });
}
