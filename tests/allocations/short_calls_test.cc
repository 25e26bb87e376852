// Every call that takes no samples, with each of its allocations failing.
#include <gmock/gmock.h>

#include <set>

#include "allocations/sweep.h"
#include "capi/samples.h"
#include "capi/scratch_folder.h"

namespace {

constexpr int64_t kRows = 9;
constexpr int64_t kWidths[] = {3, 5, 4, 2};
constexpr double kLower[] = {0.5, 0.5, 0.5}, kUpper[] = {1, 1.5, 2};
constexpr int32_t kFlags[] = {0, 1, 0};
constexpr const char* kNames[] = {"a name too long for a small string", "b", "c"};
const std::vector<double> x = Uniform(kRows * 3, 1, 0.5, 2);
const std::vector<float> x_f32 = Uniform<float>(kRows * 3, 1, 0.5, 2);
const std::vector<double> gradient = Uniform(54, 2);

// What no call changes.
struct Fixtures {
  Fixtures() {
    table.set("inputs", x, 3).set("targets", x.data(), kRows, 2, 3);
    fitted = uat::fit(table, {{"optimizer", "lm"}, {"hidden", 2}, {"iterations", 1}});
    fitted.save(path);
    fitted.save(exported);
    bytes = fitted.save_bytes();
    pieces_by_gemm.configure(gemm);
    uat::check(uat_linear_regions(folded.get(), 2, nullptr, nullptr, kLower, kUpper, {}, &regions));
  }
  ~Fixtures() { uat_regions_destroy(regions); }

  ScratchFolder folder;
  std::string path = folder.Path("model"), exported = folder.Path("exported"), bytes;
  uat::Data table;
  uat::Model fitted = FullModel(), folded = SampleModel({2, 4, 3}, "relu");
  // Their product is deep and narrow, for which OpenBLAS calls malloc on AVX-512.
  uat::Model inner = SampleModel({2, 8, 20}), outer = SampleModel({20, 3, 1});
  uat::Model pieces = PieceModel(), pieces_by_gemm = PieceModel();
  uat::Model encoded = uat::Model::load(UAT_ENCODED_FILE),
             groups = uat::Model::load(UAT_GROUPS_FILE);
  uat::Model supported = uat::Model::load(UAT_SUPPORT_FILE);
  uat::Options with_both{{"with_error_bars", true}, {"with_support", true}};
  uat::Options gemm{{"force_gemm", true}}, few_boxes{{"max_boxes", 8}},
      one_halving{{"max_boxes", 3}};
  uat::Model curve = SampleModel({1, 2, 1});
  // Its Jacobian is too large for the room that a solver has on the stack.
  uat::Model many_outputs = SampleModel({3, 2, 600});
  uat_regions* regions = nullptr;
};

const Fixtures& Fixed() {
  static const Fixtures fixtures;
  return fixtures;
}

struct Scene {
  static constexpr int64_t kStepsToDouble = 50;

  ~Scene() {
    uat_destroy(made);
    uat_options_destroy(made_options);
    uat_data_destroy(made_data);
    uat_regions_destroy(made_regions);
  }

  // Output arrays may hold anything after a failure, but velocity and state may not.
  std::string State() const {
    return owner.save_bytes() + uat::Model({1, 2, 1}, options_owner).save_bytes() +
           Fixed().folder.Read("model") + std::to_string(Fixed().folder.FileCount()) +
           testing::PrintToString(
               std::vector<bool>{!made, !made_options, !made_data, !made_regions}) +
           Bytes(velocity);
  }
  std::string Result() const {
    std::string description(4096, 0);
    if (made != nullptr) uat_save_bytes(made, description.data(), 4096, nullptr);
    return State() + description + Bytes(a) + Bytes(b) + Bytes(floats) + text.data();
  }
  static std::string Bytes(const auto& array) {
    return {reinterpret_cast<const char*>(&array), sizeof(array)};
  }

  uat::Model owner = Fixed().fitted;
  uat::Options options_owner{{"activation", "relu"}}, fit_options{{"effort", 1}};
  uat::Data data_owner;
  uat_model* model = owner.get();
  uat_options* options = const_cast<uat_options*>(options_owner.get());
  uat_options* other_options = const_cast<uat_options*>(fit_options.get());
  uat_data* data = data_owner.get();
  uat_model* made = nullptr;
  uat_options* made_options = nullptr;
  uat_data* made_data = nullptr;
  uat_regions* made_regions = nullptr;
  double a[kRows * 18]{}, b[kRows * 18]{}, velocity[128]{};
  float floats[kRows * 18]{};
  int32_t flags[kRows]{};
  int64_t counts[64]{};
  std::array<char, 32768> text{};
};

// Those of long_calls_test.cc, and those that only read a field or free.
constexpr const char* kElsewhere =
    "uat_(fit|approximat.*|progress_.*|.*destroy|.*_count|last_error|status_message|version|"
    "get_num_threads)";

TEST(Allocations, EachShortCallFailsCleanly) {
  const Fixtures& f = Fixed();
  std::set<std::string> swept;
#define SWEEP(call, ...) \
  swept.insert(#call);   \
  Sweep<Scene>(#call, [&]([[maybe_unused]] Scene& s) { return call(__VA_ARGS__); })
#define TEXT s.text.data(), std::ssize(s.text), s.counts

  SWEEP(uat_create, kWidths, 4, s.options, &s.made);
  SWEEP(uat_copy, s.model, &s.made);
  SWEEP(uat_apply, s.model, x.data(), kRows, s.a);
  SWEEP(uat_apply_f32, s.model, x_f32.data(), kRows, s.floats);
  SWEEP(uat_grad, s.model, x.data(), x.data(), kRows, nullptr, s.a, s.b);
  SWEEP(uat_grad_f32, s.model, x_f32.data(), x_f32.data(), kRows, nullptr, s.a, s.b);
  SWEEP(uat_vjp, s.model, x.data(), x.data(), kRows, s.a, s.b);
  SWEEP(uat_vjp_f32, s.model, x_f32.data(), x_f32.data(), kRows, s.a, s.floats);
  SWEEP(uat_sgd_step, s.model, gradient.data(), 0.1, 0.9, s.velocity);
  SWEEP(uat_fit_epoch, s.model, f.table.get(), nullptr, s.velocity, s.a);
  SWEEP(uat_jacobian, s.model, x.data(), kRows, s.a, s.b);
  SWEEP(uat_jacobian_f32, s.model, x_f32.data(), kRows, nullptr, s.floats);
  SWEEP(uat_hessian, s.model, x.data(), kRows, s.a);
  SWEEP(uat_hessian_f32, s.model, x_f32.data(), kRows, s.floats);
  SWEEP(uat_in_domain, s.model, x.data(), kRows, s.flags);
  SWEEP(uat_in_domain_f32, s.model, x_f32.data(), kRows, s.flags);

  for (const uat_model* pieces : {f.pieces.get(), f.pieces_by_gemm.get()}) {
    SWEEP(uat_apply, pieces, x.data(), kRows, s.a);
    SWEEP(uat_apply_f32, pieces, x_f32.data(), kRows, s.floats);
    SWEEP(uat_jacobian, pieces, x.data(), kRows, s.a, s.b);
    SWEEP(uat_hessian, pieces, x.data(), kRows, s.a);
  }
  SWEEP(uat_region, f.pieces.get(), x.data(), kRows, s.flags);
  SWEEP(uat_region_f32, f.pieces.get(), x_f32.data(), kRows, s.flags);
  SWEEP(uat_piece_index, f.pieces.get(), x.data(), kRows, s.flags);
  SWEEP(uat_copy, f.pieces.get(), &s.made);
  SWEEP(uat_describe, f.pieces.get(), TEXT);
  SWEEP(uat_load, UAT_PIECES_FILE, &s.made);
  SWEEP(uat_save_bytes, f.pieces.get(), TEXT);
  SWEEP(uat_save_c, f.pieces.get(), f.exported.c_str(), nullptr, nullptr);

  constexpr double kEncodedRows[] = {1, 10, 0, 3, NAN, 400, 2, -9};
  SWEEP(uat_apply, f.encoded.get(), kEncodedRows, 2, s.a);
  SWEEP(uat_jacobian, f.encoded.get(), kEncodedRows, 2, s.a, s.b);
  SWEEP(uat_hessian, f.encoded.get(), kEncodedRows, 2, s.a);
  SWEEP(uat_category_label, f.encoded.get(), 2, 0, TEXT);
  SWEEP(uat_category_index, f.encoded.get(), 2, "air", s.counts);
  SWEEP(uat_load, UAT_ENCODED_FILE, &s.made);
  SWEEP(uat_save_bytes, f.encoded.get(), TEXT);
  SWEEP(uat_save_c, f.encoded.get(), f.exported.c_str(), nullptr, nullptr);

  constexpr double kGroupRows[] = {0.7, 1, 0.6, 1.9, 0.5, 1.5};
  SWEEP(uat_jacobian, f.groups.get(), kGroupRows, 2, s.a, s.b);
  SWEEP(uat_load, UAT_GROUPS_FILE, &s.made);
  SWEEP(uat_save_bytes, f.groups.get(), TEXT);

  constexpr double kNearRows[] = {2, 0.7, 10, 0, 1, 2, NAN, 350, 1, 0};
  constexpr float kNearFloats[] = {2, 0.7F, 10, 0, 1, 2, NAN, 350, 1, 0};
  const uat_model* const supported = f.supported.get();
  SWEEP(uat_std, supported, kNearRows, 2, s.a);
  SWEEP(uat_std_f32, supported, kNearFloats, 2, s.floats);
  SWEEP(uat_interval, supported, kNearRows, 2, 0.9, s.a, s.b);
  SWEEP(uat_interval_f32, supported, kNearFloats, 2, 0.9, s.floats, s.floats + 4);
  SWEEP(uat_in_support, supported, kNearRows, 2, s.flags);
  SWEEP(uat_in_support_f32, supported, kNearFloats, 2, s.flags);
  SWEEP(uat_load, UAT_SUPPORT_FILE, &s.made);
  SWEEP(uat_save_bytes, supported, TEXT);
  SWEEP(uat_save_c, supported, f.exported.c_str(), nullptr, f.with_both.get());

  SWEEP(uat_data_set_categories, s.data, 0, kNames, 3);
  SWEEP(uat_data_create, &s.made_data);
  SWEEP(uat_data_set, s.data, "validation_inputs", x.data(), kRows, 3, 3);
  SWEEP(uat_data_set_f32, s.data, "validation_inputs", x_f32.data(), kRows, 3, 3);
  SWEEP(
      uat_data_set_ranks, s.data, 0, 2, [](void*, double*, int64_t) { return 0; }, nullptr);
  SWEEP(uat_report_int, s.model, "rows", s.counts);
  SWEEP(uat_report_double, s.model, "rows", s.a);
  SWEEP(uat_report_doubles, s.model, "training_rmse_by_output", s.a, 2, s.counts);
  SWEEP(uat_report_string, s.model, "stop_reason", TEXT);
  SWEEP(uat_report_json, s.model, TEXT);

  SWEEP(uat_compose, s.model, f.folded.get(), &s.made);
  SWEEP(uat_compose, f.outer.get(), f.inner.get(), &s.made);
  SWEEP(uat_hidden_values, s.model, 1, x.data(), kRows, s.a, s.b);
  SWEEP(uat_linear_regions, f.folded.get(), 2, {}, {}, kLower, kUpper, {}, &s.made_regions);
  SWEEP(uat_linear_regions, f.folded.get(), 1, {}, kUpper, kLower, kUpper, {}, &s.made_regions);
  SWEEP(uat_regions_get, f.regions, s.counts, s.a, s.b, nullptr);
  SWEEP(uat_bounds, s.model, kLower, kUpper, f.few_boxes.get(), s.a, s.b, {}, {}, {});

  SWEEP(uat_jacobian_bounds, f.curve.get(), kLower, kUpper, f.one_halving.get(), s.a, s.b, {}, {},
        {});
  constexpr int64_t kUnknowns[] = {0, 2};
  SWEEP(uat_solve, s.model, x.data(), x.data(), kRows, kUnknowns, {}, 2, {}, s.a, s.flags);
  SWEEP(uat_solve_f32, s.model, x_f32.data(), x_f32.data(), kRows, kUnknowns, kUnknowns, 1, {},
        s.floats, s.flags);
  SWEEP(uat_solve, f.many_outputs.get(), x.data(), x.data(), 1, kUnknowns, kUnknowns, 1, {}, s.a,
        s.flags);

  SWEEP(uat_save, s.model, f.path.c_str());
  SWEEP(uat_load, f.path.c_str(), &s.made);
  SWEEP(uat_save_bytes, s.model, TEXT);
  SWEEP(uat_load_bytes, f.bytes.data(), std::ssize(f.bytes), &s.made);
  SWEEP(uat_save_c, s.model, f.exported.c_str(), nullptr, nullptr);

  SWEEP(uat_options_create, &s.made_options);
  SWEEP(uat_options_set_int, s.options, "seed", 3);
  SWEEP(uat_options_set_string, s.options, "activation", "leaky_relu(0.125)");
  SWEEP(uat_options_set_ints, s.options, "hidden_bias", s.counts, 1);
  SWEEP(uat_options_set_double, s.other_options, "effort", 2);
  SWEEP(uat_options_set_doubles, s.other_options, "tolerance", kUpper, 3);
  SWEEP(uat_options_set_progress, s.options, nullptr, nullptr);
  SWEEP(uat_options_describe, TEXT);

  SWEEP(uat_get_widths, s.model, s.counts);
  SWEEP(uat_get_parameters, s.model, s.a);
  SWEEP(uat_set_parameters, s.model, gradient.data());
  SWEEP(uat_get_layer, s.model, 0, s.a, s.b, s.flags);
  SWEEP(uat_get_activation, s.model, 0, TEXT);
  SWEEP(uat_get_input_scaling, s.model, s.a, s.b, s.flags);
  SWEEP(uat_set_input_scaling, s.model, kLower, kUpper, kFlags);
  SWEEP(uat_get_output_scaling, s.model, s.a, s.b, s.flags);
  SWEEP(uat_set_output_scaling, s.model, kLower, kUpper, kFlags);
  SWEEP(uat_get_domain, s.model, s.a, s.b);
  SWEEP(uat_set_domain, s.model, kLower, kUpper);
  SWEEP(uat_get_input_name, s.model, 0, TEXT);
  SWEEP(uat_set_input_names, s.model, kNames, 3);
  SWEEP(uat_get_output_name, s.model, 0, TEXT);
  SWEEP(uat_set_output_names, s.model, kNames, 2);
  SWEEP(uat_get_notes, s.model, TEXT);
  SWEEP(uat_set_notes, s.model, kNames[0]);
  SWEEP(uat_describe, s.model, TEXT);
  SWEEP(uat_configure, s.model, f.gemm.get());
  SWEEP(uat_set_num_threads, 0);
  SWEEP(uat_set_interrupt_callback, nullptr, nullptr);
  SWEEP(uat_build_info, TEXT);

  std::ifstream header(UAT_HEADER);
  for (std::string line; std::getline(header, line);) {
    if (!line.starts_with("UAT_API")) continue;
    const size_t end = line.find('('), start = line.rfind(' ', end) + 1;
    const std::string call = line.substr(start, end - start);
    if (swept.contains(call)) continue;
    EXPECT_THAT(call, testing::MatchesRegex(kElsewhere));
  }
}

}  // namespace
