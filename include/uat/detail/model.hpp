// Part of uat.hpp: the owner of a uat_model, and the calls that make one from others.
#ifndef UAT_DETAIL_MODEL_HPP
#define UAT_DETAIL_MODEL_HPP

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>

#include "data.hpp"
#include "options.hpp"

namespace uat {
inline namespace v1 {

// A network, with value semantics. Arrays are flat and row-major, and T is double or float.
class Model {
 public:
  struct Grad {
    double loss;
    std::vector<double> gradient;
  };
  template <class T>
  struct Vjp {
    std::vector<double> parameter_gradient;
    std::vector<T> input_gradient;
  };
  struct Layer {
    std::vector<double> weights, bias;
    bool has_bias;
  };
  struct Scaling {
    std::vector<double> shift, scale;
    std::vector<int32_t> logarithmic;
  };
  struct Domain {
    std::vector<double> lower, upper;
  };
  template <class T>
  struct Interval {
    std::vector<T> low, high;
  };
  // The inputs to find and the outputs to meet. Empty outputs stand for all of them, and an empty
  // tolerance asks for the targets to be met to rounding.
  struct System {
    std::vector<int64_t> unknowns, outputs = {};
    std::vector<double> tolerance = {};
  };
  template <class T>
  struct Solution {
    std::vector<T> x;
    std::vector<int32_t> solved;
  };
  struct HiddenValues {
    std::vector<double> pre_activations, activations;
  };
  struct Regions {
    std::vector<int64_t> offsets;
    std::vector<double> vertices, slopes, intercepts;
  };
  struct Bounds {
    std::vector<double> low, high, gap, lowest_point, highest_point;
  };

  explicit Model(const std::vector<int64_t>& widths, const Options& options = {})
      : handle_(make(uat_create, widths.data(), detail::size(widths), options.get())) {}
  // Keeps Model({2, 1}) from being read as a copy of Model{2, 1}.
  explicit Model(std::initializer_list<int64_t> widths, const Options& options = {})
      : Model(std::vector<int64_t>(widths), options) {}
  Model(const Model& other) : handle_(make(uat_copy, other.get())) {}
  Model(Model&&) noexcept = default;
  Model& operator=(Model other) noexcept {
    handle_.swap(other.handle_);
    return *this;
  }

  // Takes over a handle that a C call made.
  static Model adopt(uat_model* model) noexcept { return Model(Handle(model, uat_destroy)); }
  // The handle, for C calls. The Model still owns it.
  uat_model* get() noexcept { return handle_.get(); }
  const uat_model* get() const noexcept { return handle_.get(); }

  // ---- Evaluating and training ----

  // These two write to the caller's array, and add nothing to the cost of the C call.
  void apply(const double* x, int64_t rows, double* y) const {
    check(uat_apply(get(), x, rows, y));
  }
  void apply(const float* x, int64_t rows, float* y) const {
    check(uat_apply_f32(get(), x, rows, y));
  }

  template <class T = double>
  std::vector<T> apply(const std::vector<T>& x) const {
    const int64_t rows = rows_of(x);
    std::vector<T> y = detail::zeros<T>(rows * output_count());
    apply(x.data(), rows, y.data());
    return y;
  }

  template <class T = double>
  Grad grad(const std::vector<T>& x, const std::vector<T>& target,
            const Options& options = {}) const {
    const int64_t rows = rows_of(x);
    Grad result{0, detail::zeros(parameter_count())};
    check(choose<T>(uat_grad, uat_grad_f32)(
        get(), x.data(), detail::sized("target", target, rows * output_count()), rows,
        options.get(), &result.loss, result.gradient.data()));
    return result;
  }

  template <class T = double>
  Vjp<T> vjp(const std::vector<T>& x, const std::vector<T>& output_gradient) const {
    const int64_t rows = rows_of(x);
    Vjp<T> result{detail::zeros(parameter_count()), std::vector<T>(x.size())};
    check(choose<T>(uat_vjp, uat_vjp_f32)(
        get(), x.data(), detail::sized("output_gradient", output_gradient, rows * output_count()),
        rows, result.parameter_gradient.data(), result.input_gradient.data()));
    return result;
  }

  void sgd_step(const std::vector<double>& gradient, double learning_rate) {
    check(uat_sgd_step(get(), detail::sized("gradient", gradient, parameter_count()), learning_rate,
                       0, nullptr));
  }
  void sgd_step(const std::vector<double>& gradient, double learning_rate, double momentum,
                std::vector<double>& velocity) {
    detail::sized("velocity", velocity, parameter_count());
    check(uat_sgd_step(get(), detail::sized("gradient", gradient, parameter_count()), learning_rate,
                       momentum, velocity.data()));
  }

  // Returns the loss. An empty state is given its size, and starts the optimiser anew.
  double fit_epoch(const Data& data, std::vector<double>& state, const Options& options = {}) {
    const int64_t size = 1 + 2 * parameter_count();
    if (state.empty()) state = detail::zeros(size);
    detail::sized("state", state, size);
    double loss = 0;
    check(uat_fit_epoch(get(), data.get(), options.get(), state.data(), &loss));
    return loss;
  }

  void configure(const Options& options) { check(uat_configure(get(), options.get())); }

  // ---- Derivatives with respect to the inputs ----

  // Writes to the caller's arrays. y may be nullptr.
  template <class T>
  void jacobian(const T* x, int64_t rows, std::decay_t<T>* y, T* result) const {
    check(choose<T>(uat_jacobian, uat_jacobian_f32)(get(), x, rows, y, result));
  }
  template <class T>
  void hessian(const T* x, int64_t rows, T* result) const {
    check(choose<T>(uat_hessian, uat_hessian_f32)(get(), x, rows, result));
  }

  template <class T = double>
  std::vector<T> jacobian(const std::vector<T>& x) const {
    std::vector<T> result = detail::zeros<T>(detail::size(x) * output_count());
    jacobian(x.data(), rows_of(x), nullptr, result.data());
    return result;
  }
  template <class T = double>
  std::vector<T> hessian(const std::vector<T>& x) const {
    std::vector<T> result = detail::zeros<T>(detail::size(x) * output_count() * input_count());
    hessian(x.data(), rows_of(x), result.data());
    return result;
  }
  template <class T = double>
  std::vector<int32_t> in_domain(const std::vector<T>& x) const {
    std::vector<int32_t> inside = detail::zeros<int32_t>(rows_of(x));
    check(choose<T>(uat_in_domain, uat_in_domain_f32)(get(), x.data(), rows_of(x), inside.data()));
    return inside;
  }

  // ---- Solving ----

  // Writes to the caller's arrays, of which x may be start. Returns whether every row was solved.
  template <class T>
  [[nodiscard]] bool solve(const T* target, const T* start, int64_t rows, const System& system,
                           T* x, int32_t* solved) const {
    const int64_t size = detail::size(system.unknowns);
    check(choose<T>(uat_solve, uat_solve_f32)(
        get(), target, start, rows, system.unknowns.data(),
        detail::optional("outputs", system.outputs, size), size,
        detail::optional("tolerance", system.tolerance, size), x, solved));
    return std::find(solved, solved + rows, 0) == solved + rows;
  }

  template <class T = double>
  Solution<T> solve(const std::vector<T>& target, const std::vector<T>& start,
                    const System& system) const {
    const int64_t rows = detail::rows("start", start, input_count());
    Solution<T> result{start, detail::zeros<int32_t>(rows)};
    const T* const targets = detail::sized("target", target, rows * detail::size(system.unknowns));
    static_cast<void>(
        solve(targets, start.data(), rows, system, result.x.data(), result.solved.data()));
    return result;
  }

  // ---- Error bars and support ----

  // These three write to the caller's arrays.
  template <class T>
  void std(const T* x, int64_t rows, T* deviations) const {
    check(choose<T>(uat_std, uat_std_f32)(get(), x, rows, deviations));
  }
  template <class T>
  void interval(const T* x, int64_t rows, double level, T* low, T* high) const {
    check(choose<T>(uat_interval, uat_interval_f32)(get(), x, rows, level, low, high));
  }
  template <class T>
  void in_support(const T* x, int64_t rows, int32_t* inside) const {
    check(choose<T>(uat_in_support, uat_in_support_f32)(get(), x, rows, inside));
  }

  template <class T = double>
  std::vector<T> std(const std::vector<T>& x) const {
    std::vector<T> deviations = detail::zeros<T>(rows_of(x) * output_count());
    this->std(x.data(), rows_of(x), deviations.data());
    return deviations;
  }
  template <class T = double>
  Interval<T> interval(const std::vector<T>& x, double level = 0.9) const {
    const int64_t size = rows_of(x) * output_count();
    Interval<T> result{detail::zeros<T>(size), detail::zeros<T>(size)};
    interval(x.data(), rows_of(x), level, result.low.data(), result.high.data());
    return result;
  }
  template <class T = double>
  std::vector<int32_t> in_support(const std::vector<T>& x) const {
    std::vector<int32_t> inside = detail::zeros<int32_t>(rows_of(x));
    in_support(x.data(), rows_of(x), inside.data());
    return inside;
  }

  // ---- Models of pieces ----

  template <class T = double>
  std::vector<int32_t> region(const std::vector<T>& x) const {
    std::vector<int32_t> labels = detail::zeros<int32_t>(rows_of(x));
    check(choose<T>(uat_region, uat_region_f32)(get(), x.data(), rows_of(x), labels.data()));
    return labels;
  }
  std::vector<int32_t> piece_index(const std::vector<double>& x) const {
    std::vector<int32_t> indices = detail::zeros<int32_t>(rows_of(x));
    check(uat_piece_index(get(), x.data(), rows_of(x), indices.data()));
    return indices;
  }
  int64_t piece_count() const { return count(uat_piece_count); }

  // ---- Categories ----

  int64_t category_count(int64_t input) const {
    const int64_t labels = uat_category_count(get(), input);
    if (labels < 0) check(static_cast<uat_status>(labels));
    return labels;
  }
  std::string category_label(int64_t input, int64_t index) const {
    return detail::text(uat_category_label, get(), input, index);
  }
  int64_t category_index(int64_t input, const std::string& label) const {
    int64_t index = 0;
    check(uat_category_index(get(), input, detail::c_str(label), &index));
    return index;
  }

  // ---- Seeing inside ----

  HiddenValues hidden_values(int64_t layer, const std::vector<double>& x) const {
    // The first call checks the index, before it is used on the widths.
    check(uat_hidden_values(get(), layer, nullptr, 0, nullptr, nullptr));
    const int64_t size = rows_of(x) * widths()[static_cast<size_t>(layer + 1)];
    HiddenValues result{detail::zeros(size), detail::zeros(size)};
    check(uat_hidden_values(get(), layer, x.data(), rows_of(x), result.pre_activations.data(),
                            result.activations.data()));
    return result;
  }

  // An empty origin or directions stands for NULL.
  Regions linear_regions(const std::vector<double>& lower, const std::vector<double>& upper,
                         const std::vector<double>& origin = {},
                         const std::vector<double>& directions = {},
                         const Options& options = {}) const {
    const int64_t dimensions = detail::size(lower);
    uat_regions* found = nullptr;
    check(uat_linear_regions(get(), dimensions, detail::optional("origin", origin, input_count()),
                             detail::optional("directions", directions, dimensions * input_count()),
                             lower.data(), detail::sized("upper", upper, dimensions), options.get(),
                             &found));
    const std::unique_ptr<uat_regions, void (*)(uat_regions*)> owner(found, uat_regions_destroy);
    const int64_t regions = uat_regions_count(found);
    Regions result{detail::zeros<int64_t>(regions + 1),
                   detail::zeros(uat_regions_vertex_count(found) * dimensions),
                   detail::zeros(regions * output_count() * dimensions),
                   detail::zeros(regions * output_count())};
    check(uat_regions_get(found, result.offsets.data(), result.vertices.data(),
                          result.slopes.data(), result.intercepts.data()));
    return result;
  }

  Bounds bounds(const std::vector<double>& lower, const std::vector<double>& upper,
                const Options& options = {}) const {
    return find_bounds(uat_bounds, output_count(), lower, upper, options);
  }
  Bounds jacobian_bounds(const std::vector<double>& lower, const std::vector<double>& upper,
                         const Options& options = {}) const {
    return find_bounds(uat_jacobian_bounds, output_count() * input_count(), lower, upper, options);
  }

  // ---- The report ----

  int64_t report_int(const std::string& name) const {
    int64_t value = 0;
    check(uat_report_int(get(), detail::c_str(name), &value));
    return value;
  }
  double report_double(const std::string& name) const {
    double value = 0;
    check(uat_report_double(get(), detail::c_str(name), &value));
    return value;
  }
  std::vector<double> report_doubles(const std::string& name) const {
    int64_t size = 0;
    check(uat_report_doubles(get(), detail::c_str(name), nullptr, 0, &size));
    std::vector<double> values = detail::zeros(size);
    check(uat_report_doubles(get(), name.c_str(), values.data(), size, nullptr));
    return values;
  }
  std::string report_string(const std::string& name) const {
    return detail::text(uat_report_string, get(), detail::c_str(name));
  }
  std::string report_json() const { return detail::text(uat_report_json, get()); }

  // ---- Files ----

  void save(const std::string& path) const { check(uat_save(get(), detail::c_str(path))); }
  static Model load(const std::string& path) { return Model(make(uat_load, detail::c_str(path))); }

  void save_c(const std::string& path, const std::string& name, const Options& options = {}) const {
    check(uat_save_c(get(), detail::c_str(path), detail::c_str(name), options.get()));
  }

  std::string save_bytes() const {
    int64_t size = 0;
    check(uat_save_bytes(get(), nullptr, 0, &size));
    std::string bytes(static_cast<size_t>(size), '\0');
    check(uat_save_bytes(get(), bytes.data(), size, nullptr));
    return bytes;
  }
  static Model load_bytes(const std::string& bytes) {
    return Model(make(uat_load_bytes, bytes.data(), detail::size(bytes)));
  }

  // ---- Reading and changing ----

  int64_t input_count() const { return count(uat_input_count); }
  int64_t output_count() const { return count(uat_output_count); }
  int64_t layer_count() const { return count(uat_layer_count); }
  int64_t parameter_count() const { return count(uat_parameter_count); }

  std::vector<int64_t> widths() const {
    std::vector<int64_t> values = detail::zeros<int64_t>(layer_count() + 1);
    check(uat_get_widths(get(), values.data()));
    return values;
  }

  std::vector<double> parameters() const {
    std::vector<double> values = detail::zeros(parameter_count());
    check(uat_get_parameters(get(), values.data()));
    return values;
  }
  void set_parameters(const std::vector<double>& values) {
    check(uat_set_parameters(get(), detail::sized("parameters", values, parameter_count())));
  }

  Layer layer(int64_t index) const {
    // The first call checks the index, before it is used on the widths.
    int32_t has_bias = 0;
    check(uat_get_layer(get(), index, nullptr, nullptr, &has_bias));
    const std::vector<int64_t> all = widths();
    const int64_t* sides = all.data() + index;
    Layer result{detail::zeros(sides[0] * sides[1]), detail::zeros(sides[1]), has_bias != 0};
    check(uat_get_layer(get(), index, result.weights.data(), result.bias.data(), nullptr));
    return result;
  }
  std::string activation(int64_t index) const {
    return detail::text(uat_get_activation, get(), index);
  }

  Scaling input_scaling() const { return scaling(uat_get_input_scaling, input_count()); }
  Scaling output_scaling() const { return scaling(uat_get_output_scaling, output_count()); }
  void set_input_scaling(const Scaling& values) {
    set_scaling(uat_set_input_scaling, input_count(), values);
  }
  void set_output_scaling(const Scaling& values) {
    set_scaling(uat_set_output_scaling, output_count(), values);
  }

  Domain domain() const {
    Domain box{detail::zeros(input_count()), detail::zeros(input_count())};
    check(uat_get_domain(get(), box.lower.data(), box.upper.data()));
    return box;
  }
  void set_domain(const Domain& box) {
    check(uat_set_domain(get(), detail::sized("lower", box.lower, input_count()),
                         detail::sized("upper", box.upper, input_count())));
  }

  std::string input_name(int64_t index) const {
    return detail::text(uat_get_input_name, get(), index);
  }
  std::string output_name(int64_t index) const {
    return detail::text(uat_get_output_name, get(), index);
  }
  void set_input_names(const std::vector<std::string>& names) {
    set_names(uat_set_input_names, names);
  }
  void set_output_names(const std::vector<std::string>& names) {
    set_names(uat_set_output_names, names);
  }

  std::string notes() const { return detail::text(uat_get_notes, get()); }
  void set_notes(const std::string& text) { check(uat_set_notes(get(), detail::c_str(text))); }

  std::string describe() const { return detail::text(uat_describe, get()); }

 private:
  using Handle = std::unique_ptr<uat_model, void (*)(uat_model*)>;

  explicit Model(Handle handle) noexcept : handle_(std::move(handle)) {}

  // Runs a call that ends in an output handle.
  template <class Call, class... Arguments>
  static Handle make(Call call, Arguments... arguments) {
    uat_model* model = nullptr;
    check(call(arguments..., &model));
    return Handle(model, uat_destroy);
  }

  template <class T, class ForDouble, class ForFloat>
  static std::conditional_t<std::is_same_v<T, float>, ForFloat, ForDouble> choose(
      [[maybe_unused]] ForDouble for_double, [[maybe_unused]] ForFloat for_float) {
    if constexpr (std::is_same_v<T, float>) {
      return for_float;
    } else {
      return for_double;
    }
  }

  // A size fails for a Model that has been moved from, and the layers' for a model of pieces.
  int64_t count(int64_t (*call)(const uat_model*)) const {
    const int64_t value = call(get());
    if (value < 0) check(static_cast<uat_status>(value));
    return value;
  }

  template <class T>
  int64_t rows_of(const std::vector<T>& x) const {
    return detail::rows("x", x, input_count());
  }

  Bounds find_bounds(decltype(uat_bounds) call, int64_t entries, const std::vector<double>& lower,
                     const std::vector<double>& upper, const Options& options) const {
    const std::vector<double> values = detail::zeros(entries);
    const std::vector<double> points = detail::zeros(entries * input_count());
    Bounds result{values, values, values, points, points};
    check(call(get(), detail::sized("lower", lower, input_count()),
               detail::sized("upper", upper, input_count()), options.get(), result.low.data(),
               result.high.data(), result.gap.data(), result.lowest_point.data(),
               result.highest_point.data()));
    return result;
  }

  Scaling scaling(decltype(uat_get_input_scaling) call, int64_t columns) const {
    Scaling values{detail::zeros(columns), detail::zeros(columns), detail::zeros<int32_t>(columns)};
    check(call(get(), values.shift.data(), values.scale.data(), values.logarithmic.data()));
    return values;
  }

  // An empty vector stands for NULL, which leaves that part as it is.
  void set_scaling(decltype(uat_set_input_scaling) call, int64_t columns, const Scaling& values) {
    check(call(get(), detail::optional("shift", values.shift, columns),
               detail::optional("scale", values.scale, columns),
               detail::optional("logarithmic", values.logarithmic, columns)));
  }

  void set_names(decltype(uat_set_input_names) call, const std::vector<std::string>& names) {
    const std::vector<const char*> pointers = detail::c_strs(names);
    check(call(get(), pointers.data(), detail::size(pointers)));
  }

  Handle handle_;
};

// A cancelled fit gives its best model too, and the report's "stop_reason" says so.
inline Model fit(const Data& data, const Options& options = {}, const Model* start = nullptr) {
  uat_model* model = nullptr;
  check(uat_fit(data.get(), start != nullptr ? start->get() : nullptr, options.get(), &model));
  return Model::adopt(model);
}

inline Model compose(const Model& outer, const Model& inner) {
  uat_model* model = nullptr;
  check(uat_compose(outer.get(), inner.get(), &model));
  return Model::adopt(model);
}

}  // namespace v1
}  // namespace uat

#endif  // UAT_DETAIL_MODEL_HPP
