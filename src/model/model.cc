#include "model/model.h"

#include <limits>
#include <set>

#include "base/limits.h"
#include "model/spread.h"
#include "network/compose.h"

namespace uat {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

void RequireCount(std::string_view what, int64_t count, int64_t wanted) {
  if (count == wanted) return;
  Fail(Fault::kInvalidArgument, "there are ", count, " ", what, "; the model needs ", wanted);
}

void RequireText(std::string_view what, std::string_view text, int64_t bytes) {
  if (bytes > kMaxTextBytes) {
    Fail(Fault::kLimitExceeded, "the ", what, " pass the limit of ", kMaxTextBytes, " bytes");
  }
  if (!IsUtf8(text) || text.find('\0') != std::string_view::npos) {
    Fail(Fault::kInvalidArgument, "the ", what, " must be UTF-8 text with no NUL");
  }
}

void RequireNames(std::string_view what, const std::vector<std::string>& names, int64_t columns) {
  if (names.empty()) return;
  RequireCount(what, std::ssize(names), columns);
  std::set<std::string_view> seen;
  int64_t bytes = 0;
  for (const std::string& name : names) {
    bytes += std::ssize(name);
    RequireText(what, name, bytes);
    if (name.empty() || !seen.insert(name).second) {
      Fail(Fault::kInvalidArgument, "the ", what, " must be distinct and not empty, unlike ",
           Quoted(name));
    }
  }
}

Box Unbounded(int64_t inputs) {
  return {std::vector(inputs, -kInfinity), std::vector(inputs, kInfinity)};
}

// A report may come from a file, so `point` may be anything.
bool IsPointOf(const Box& box, const Json& point) {
  if (!point.Is<Json::Array>() || point.Items().size() != box.lower.size()) return false;
  const auto is_number = [](const Json& item) { return item.Is<double>() || item.Is<int64_t>(); };
  return std::ranges::all_of(point.Items(), is_number) && box.Contains<double>(point.Numbers());
}

Model Configured(const Network& network, Settings settings) {
  return Model(Network(network, settings));
}
Model Configured(const Pieces& pieces, Settings settings) {
  return Model(Pieces(pieces.tree(), settings));
}
Model Configured(const OutputGroups& groups, Settings settings) {
  return Model(OutputGroups(groups, settings));
}

}  // namespace

Model::Model(Network network)
    : network_(std::move(network)),
      plain_on_stack_(network_->fits_stack()),
      domain_(Unbounded(inputs())) {}

Model::Model(Pieces pieces) : pieces_(std::move(pieces)), domain_(Unbounded(inputs())) {}

Model::Model(OutputGroups groups) : groups_(std::move(groups)), domain_(Unbounded(inputs())) {}

Model::Model(const Model& other, Settings settings)
    : Model(other.VisitInner([&](const auto& inner) { return Configured(inner, settings); })) {
  encoding_ = other.encoding_;
  plain_on_stack_ &= plain();
  domain_ = other.domain_;
  input_names_ = other.input_names_;
  output_names_ = other.output_names_;
  notes_ = other.notes_;
  report_ = other.report_;
  support_ = other.support_;
  measured_error_ = other.measured_error_;
  shape_ = other.shape_;
  if (const Spread* spread = other.spread()) {
    const Matrix<const double> factors = spread->factors();
    SetSpread({Model(spread->sizes(), settings),
               spread->relative(),
               spread->levels(),
               {factors.data, factors[factors.rows]},
               spread->limits()});
  }
}

Model::Model(Encoding encoding, Model inner)
    : network_(std::move(inner.network_)),
      pieces_(std::move(inner.pieces_)),
      groups_(std::move(inner.groups_)),
      encoding_(std::move(encoding)),
      domain_(Unbounded(inputs())) {
  RequireCount("features in the encoding", encoding_->features(), features());
  if (any_pieces() != nullptr && !encoding_->one_to_one()) {
    Fail(Fault::kUnsupported, "pieces cannot read a category, a gap or an angle's harmonics");
  }
}

int64_t Model::parameter_count() const {
  if (network_) return network_->architecture().parameter_count();
  return pieces_ ? pieces_->parameter_count() : groups_->parameter_count();
}

int64_t Model::piece_count() const {
  const Pieces* found = any_pieces();
  return found != nullptr ? std::ssize(found->tree().pieces) : 1;
}

const Settings& Model::settings() const {
  return VisitInner([](const auto& inner) -> const Settings& { return inner.settings(); });
}

bool Model::IsLogarithmicInput(int64_t input) const {
  const int64_t feature = encoding_ ? encoding_->offset(input) : input;
  return VisitInner([&](const auto& inner) { return TakesLogarithm(inner, feature); });
}

const Scaling& Model::output_scaling() const {
  return VisitInner([](const auto& inner) -> const Scaling& { return inner.output_scaling(); });
}

void Model::RequirePlain() const {
  if (plain()) return;
  if (groups_) {
    Fail(Fault::kUnsupported, "this needs a single stack of layers, but the model has groups of ",
         "outputs, each with its own; a model made without form \"any\" has none");
  }
  Fail(Fault::kUnsupported, "this needs a single stack of layers, but the model ",
       pieces_ ? "is made of pieces, each a network of its own; a model made without form \"any\", "
                 "regions or invalid is plain"
               : "encodes its inputs first; a model made without categories, missing or periodic "
                 "is plain");
}

const Network& Model::network() const {
  RequirePlain();
  return *network_;
}

void Model::ChangeNetwork(FunctionRef<void(Network&)> change) {
  RequirePlain();
  change(*network_);
  SetReport({});
  spread_.reset();
  support_.reset();
  shape_.reset();
}

void Model::SetReport(Json report) {
  std::optional<MeasuredError> error = MeasuredErrorOf(report, outputs());
  measured_error_ = error ? std::make_shared<MeasuredError>(std::move(*error)) : nullptr;
  report_ = std::move(report);
}

void Model::SetSpread(Spread spread) {
  RequireCount("inputs of the error bars", spread.sizes().inputs(), inputs());
  RequireCount("outputs of the error bars", spread.sizes().outputs(), outputs());
  spread_ = std::make_shared<Spread>(std::move(spread));
}

// An approximation's largest errors still bound those in a part of its box, though the point of
// the largest may be left out, and a diagnosis of that point with it. A fit's errors are averages
// over all its rows, and say nothing sure of any other box.
void Model::KeepWhatHoldsOn(const Box& domain) {
  if (domain == domain_) return;
  const bool narrower =
      domain_.Contains<double>(domain.lower) && domain_.Contains<double>(domain.upper);
  const Json* worst_point = report_.Find("worst_point");
  if (narrower && worst_point != nullptr) {
    if (IsPointOf(domain, *worst_point)) return;
    if (report_.Find("diagnosis") == nullptr) return report_.Set("worst_point", Json::Array());
  }
  SetReport({});
}

void Model::SetDomain(Box domain) {
  RequireCount("lower limits", std::ssize(domain.lower), inputs());
  RequireCount("upper limits", std::ssize(domain.upper), inputs());
  for (int64_t input = 0; input < inputs(); ++input) {
    const double lower = domain.lower[input];
    const double upper = domain.upper[input];
    if (lower <= upper && lower < kInfinity && upper > -kInfinity) continue;
    Fail(Fault::kInvalidArgument, "input ", input, " runs from ", lower, " to ", upper,
         "; a side of the domain must hold at least one number");
  }
  KeepWhatHoldsOn(domain);
  domain_ = std::move(domain);
}

void Model::SetInputNames(std::vector<std::string> names) {
  RequireNames("input names", names, inputs());
  input_names_ = std::move(names);
}

void Model::SetOutputNames(std::vector<std::string> names) {
  RequireNames("output names", names, outputs());
  output_names_ = std::move(names);
}

void Model::SetNotes(std::string notes) {
  RequireText("notes", notes, std::ssize(notes));
  notes_ = std::move(notes);
}

Model Compose(const Model& outer, const Model& inner) {
  Model model(Compose(outer.network(), inner.network()));
  model.SetDomain(inner.domain());
  model.SetInputNames(inner.input_names());
  model.SetOutputNames(outer.output_names());
  return model;
}

}  // namespace uat
