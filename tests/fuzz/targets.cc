#include "fuzz/targets.h"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "capi/samples.h"

namespace {

constexpr int64_t kRows = 14;
const std::vector<double> x = Uniform(kRows * 2, 1, 0.5, 2), y = Uniform(kRows, 2, 0.5, 2);

void Require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s; the last error is: %s\n", promise, uat_last_error());
  std::abort();
}

bool Accepted(uat_status status) {
  Require(status != UAT_INTERNAL_ERROR, "bad input is no fault of uat's");
  Require(status >= 0 || *uat_last_error() != '\0', "a failure has a message");
  return status >= 0;
}

// Rows that differ, so that they part ways in a tree of pieces.
void Evaluate(const uat_model* model, int64_t rows) {
  std::vector<double> inputs = Uniform(rows * uat_input_count(model), 3, 0.5, 2);
  for (int64_t at = 0; at < std::ssize(inputs); ++at) {
    // Only one row is sure to take a label that may be unknown.
    if (uat_category_count(model, at % uat_input_count(model)) > 0)
      inputs[at] = rows == 1 ? 0 : NAN;
  }
  const std::vector<float> floats(inputs.begin(), inputs.end());
  std::vector<double> outputs(rows * uat_output_count(model));
  std::vector<float> float_outputs(outputs.size());
  std::vector<double> slopes(outputs.size() * uat_input_count(model));
  std::vector<double> curvatures(slopes.size() * uat_input_count(model));
  std::vector<int32_t> pieces(rows), labels(rows), inside(rows);
  Require(uat_apply(model, inputs.data(), rows, outputs.data()) == UAT_OK &&
              uat_apply_f32(model, floats.data(), rows, float_outputs.data()) == UAT_OK,
          "a model evaluates");
  Require(uat_jacobian(model, inputs.data(), rows, nullptr, slopes.data()) == UAT_OK &&
              uat_hessian(model, inputs.data(), rows, curvatures.data()) == UAT_OK,
          "a model has derivatives");
  Require(uat_piece_index(model, inputs.data(), rows, pieces.data()) == UAT_OK &&
              uat_region(model, inputs.data(), rows, labels.data()) == UAT_OK &&
              uat_in_domain(model, inputs.data(), rows, inside.data()) == UAT_OK,
          "a model locates rows");
  for (int64_t row = 0; row < rows; ++row) {
    Require(pieces[row] >= -1 && pieces[row] < uat_piece_count(model),
            "a row has one of the model's pieces, or none");
    Require(pieces[row] >= 0 ? labels[row] >= 0 : labels[row] < 0 && inside[row] == 0,
            "a row is outside if it has no piece");
  }
  // A model may have neither error bars nor support.
  std::vector<double> high(outputs.size());
  std::vector<float> float_high(outputs.size());
  Accepted(uat_std(model, inputs.data(), rows, outputs.data()));
  Accepted(uat_std_f32(model, floats.data(), rows, float_outputs.data()));
  Accepted(uat_interval(model, inputs.data(), rows, 0.8, outputs.data(), high.data()));
  Accepted(
      uat_interval_f32(model, floats.data(), rows, 0.8, float_outputs.data(), float_high.data()));
  Accepted(uat_in_support(model, inputs.data(), rows, inside.data()));
  Accepted(uat_in_support_f32(model, floats.data(), rows, inside.data()));
}

// Evaluates, describes and saves a model that uat has given, and frees it.
void Use(uat_model* model) {
  for (const int64_t rows : {1, 9}) Evaluate(model, rows);
  Require(uat_describe(model, nullptr, 0, nullptr) == UAT_OK, "a model describes itself");
  Accepted(uat_report_int(model, "rows", std::array<int64_t, 1>().data()));
  Accepted(uat_report_doubles(model, "training_rmse_by_output", nullptr, 0, nullptr));
  int64_t size = 0;
  Require(uat_save_bytes(model, nullptr, 0, &size) == UAT_OK, "a model saves");
  std::string bytes(size, '\0');
  uat_save_bytes(model, bytes.data(), size, nullptr);
  Require(uat::Model::load_bytes(bytes).save_bytes() == bytes, "a saved model loads unchanged");
  uat_destroy(model);
}

bool Load(const std::string& bytes) {
  uat_model* model = nullptr;
  const bool loaded = Accepted(uat_load_bytes(bytes.data(), std::ssize(bytes), &model));
  Require(loaded == (model != nullptr), "only success gives a handle");
  if (loaded) Use(model);
  return loaded;
}

void MendLengthAndChecksum(std::string& bytes) {
  const size_t end = bytes.rfind("]}}"), label = bytes.find("crc32:"), digits = label + 6;
  if (end == std::string::npos || label == std::string::npos || digits + 8 > bytes.size()) return;
  const uint64_t length = bytes.find_first_not_of(' ', end + 3) - sizeof(length);
  std::memcpy(bytes.data(), &length, sizeof(length));
  bytes.replace(digits, 8, "00000000");
  uint32_t crc = ~0U;
  for (const unsigned char byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ (crc % 2 * 0xEDB88320U);
  }
  std::array<char, 9> text{};
  std::snprintf(text.data(), text.size(), "%08x", ~crc);
  bytes.replace(digits, 8, text.data());
}

bool RunLoader(std::string bytes) {
  const bool loaded = Load(bytes);
  MendLengthAndChecksum(bytes);
  return Load(bytes) || loaded;
}

uat::Data Table() { return std::move(uat::Data().set("inputs", x, 2).set("targets", y)); }

std::vector<std::string> LoaderSeeds() {
  return {FullModel().save_bytes(),
          PieceModel().save_bytes(),
          uat::Model({1, 1}).save_bytes(),
          uat::Model::load(UAT_ENCODED_FILE).save_bytes(),
          uat::Model::load(UAT_GROUPS_FILE).save_bytes(),
          uat::Model::load(UAT_SUPPORT_FILE).save_bytes(),
          uat::fit(Table(), {{"optimizer", "lm"}, {"hidden", 2}, {"iterations", 2}}).save_bytes()};
}

bool Set(uat_options* options, const std::string& line) {
  const size_t equals = line.find('=');
  if (equals == std::string::npos || equals == 0) return false;
  const std::string name = line.substr(1, equals - 1), text = line.substr(equals + 1);
  std::vector<int64_t> ints;
  std::vector<double> doubles;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    ints.push_back(std::strtoll(word.c_str(), nullptr, 10));
    doubles.push_back(std::strtod(word.c_str(), nullptr));
  }
  const int64_t count = std::ssize(ints);
  const char* const key = name.c_str();
  if (line[0] == 'i' && count > 0) return Accepted(uat_options_set_int(options, key, ints[0]));
  if (line[0] == 'd' && count > 0)
    return Accepted(uat_options_set_double(options, key, doubles[0]));
  if (line[0] == 'I') return Accepted(uat_options_set_ints(options, key, ints.data(), count));
  if (line[0] == 'D') return Accepted(uat_options_set_doubles(options, key, doubles.data(), count));
  return Accepted(uat_options_set_string(options, key, text.c_str()));
}

int32_t Product(void*, const double* points, int64_t rows, double* values, double* slopes) {
  for (int64_t row = 0; row < rows; ++row) values[row] = points[2 * row] * points[2 * row + 1];
  for (int64_t at = 0; slopes != nullptr && at < 2 * rows; ++at) slopes[at] = points[at ^ 1];
  return 0;
}

// Valid options can ask for hours and gigabytes, so the long calls get a cap and an early cancel.
void RunLongCalls(uat_options* options) {
  int calls = 0;
  uat_options_set_int(options, "max_parameters", 6000);
  uat_options_set_int(options, "threads", 1);
  uat_options_set_progress(
      options,
      [](void* count, const uat_progress*) -> int32_t { return ++*static_cast<int*>(count) > 2; },
      &calls);
  uat_model* model = nullptr;
  if (Accepted(uat_fit(Table().get(), nullptr, options, &model))) Use(model);

  const double lower[] = {0.5, 0.5}, upper[] = {2, 2};
  uat_approximation* search = nullptr;
  if (!Accepted(uat_approximation_create(lower, upper, 2, 1, options, &search))) return;
  if (Accepted(uat_approximate(search, Product, nullptr, &model))) Use(model);
  uat_approximation_destroy(search);
}

bool RunOptions(std::string bytes) {
  uat_options* options = nullptr;
  uat::check(uat_options_create(&options));
  bool all_set = true;
  std::istringstream lines(bytes);
  for (std::string line; std::getline(lines, line);) all_set &= Set(options, line);

  const int64_t widths[] = {2, 3, 2, 1};
  uat_model* made = nullptr;
  if (Accepted(uat_create(widths, 4, options, &made))) Use(made);
  uat::Model owner = SampleModel({2, 3, 1}, "relu");
  uat_model* const model = owner.get();
  std::vector<double> state(1 + 2 * owner.parameter_count()), gradient(owner.parameter_count());
  const double lower[] = {-1, -1}, upper[] = {1, 1};
  uat_regions* regions = nullptr;
  Accepted(uat_configure(model, options));
  Accepted(uat_grad(model, x.data(), y.data(), kRows, options, nullptr, gradient.data()));
  Accepted(uat_linear_regions(model, 2, nullptr, nullptr, lower, upper, options, &regions));
  uat_regions_destroy(regions);
  Accepted(uat_bounds(model, lower, lower, options, {}, {}, {}, {}, {}));
  Accepted(uat_fit_epoch(model, Table().get(), options, state.data(), nullptr));
  RunLongCalls(options);
  uat_options_destroy(options);
  return all_set;
}

std::vector<std::string> OptionSeeds() {
  return {"sactivation=leaky_relu(0.2),elu\nsoutput_activation=tanh\nIhidden_bias=0 1\niseed=5",
          "sloss=huber\ndhuber_delta=0.5",
          "ithreads=1\niforce_gemm=1",
          "imax_regions=5",
          "drelative_gap=0.1\nimax_boxes=10",
          "soptimizer=sgd\ndlearning_rate=0.1\ndmomentum=0.5\ninesterov=1\nibatch_size=4",
          "soptimizer=adamw\nIhidden=3 2\ndbeta2=0.9\ndweight_decay=0.1\nsschedule=constant",
          "soptimizer=lm\nIhidden=3\nievidence=1\ndpenalty=1e-3\niiterations=3\nIlog_inputs=1 0",
          "soptimizer=lbfgs\nsloss=poisson\nilog_outputs=1\ndloss_tolerance=1e-3\nistandardize=0",
          "soptimizer=lm\nIhidden=2\nImissing=1 0\nDperiodic=0 1.5\nimissing_targets=1",
          "deffort=0.01\nsform=any\nIhidden=2\nimax_parameters=40",
          "deffort=0.01\nimembers=2\nIhidden=2\ndmax_seconds=1",
          "Dtolerance=0.1\ndrelative=0.01\nijacobians=1\nimax_evaluations=30\ndeffort=0.01",
          "Dtolerance=1e-3\nsform=any\nsinvalid=skip\ndborder_distance=0.01\ndeffort=0.01"};
}

}  // namespace

const FuzzTarget kLoader{RunLoader, LoaderSeeds};
const FuzzTarget kOptions{RunOptions, OptionSeeds};
