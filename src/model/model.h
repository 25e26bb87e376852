// What a uat_model is: a function, with what is known about it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/box.h"
#include "base/function_ref.h"
#include "base/json.h"
#include "model/encoded.h"
#include "model/output_groups.h"
#include "model/pieces.h"
#include "network/network.h"

namespace uat {

class Shape;
class Spread;
class Support;
struct MeasuredError;

// Each setter checks its argument, and changes nothing if it fails. A report belongs to one
// function on one domain, so a change to either that could make it untrue clears it.
class Model {
 public:
  explicit Model(Network network);
  explicit Model(Pieces pieces);
  explicit Model(OutputGroups groups);
  Model(const Model& other, Settings settings);
  // The function of `inner`, which has no encoding, reading the features of this one. Nothing else
  // of `inner` is kept. Pieces need an encoding that is one to one.
  Model(Encoding encoding, Model inner);

  // Calls visit with the Network, the Pieces or the OutputGroups, which read the features if there
  // is an encoding.
  template <class Visitor>
  decltype(auto) VisitInner(const Visitor& visit) const {
    if (network_) return visit(*network_);
    return pieces_ ? visit(*pieces_) : visit(*groups_);
  }
  // Calls visit with the whole function: one of those three, or it Encoded.
  template <class Visitor>
  void Visit(const Visitor& visit) const {
    if (!encoding_) return VisitInner(visit);
    VisitInner([&]<class Inner>(const Inner& inner) { visit(Encoded<Inner>{*encoding_, inner}); });
  }

  int64_t inputs() const { return encoding_ ? encoding_->inputs() : features(); }
  int64_t features() const {
    return VisitInner([](const auto& inner) { return inner.inputs(); });
  }
  int64_t outputs() const {
    return VisitInner([](const auto& inner) { return inner.outputs(); });
  }
  int64_t parameter_count() const;
  int64_t piece_count() const;
  const Settings& settings() const;
  bool IsLogarithmicInput(int64_t input) const;
  const Scaling& output_scaling() const;

  // Each is null if the model has no such part. It has a network, pieces or groups.
  const Encoding* encoding() const { return encoding_ ? &*encoding_ : nullptr; }
  const Network* inner_network() const { return network_ ? &*network_ : nullptr; }
  const Pieces* pieces() const { return pieces_ ? &*pieces_ : nullptr; }
  const OutputGroups* output_groups() const { return groups_ ? &*groups_ : nullptr; }
  // The pieces of the whole model, or of one of its groups.
  const Pieces* any_pieces() const { return groups_ ? groups_->pieces() : pieces(); }
  // Whether one row can be computed on the stack.
  bool fits_stack() const {
    return VisitInner([](const auto& inner) { return inner.fits_stack(); });
  }
  // The network, if the model is plain and one row fits the stack. This is a single test.
  const Network* stack_network() const { return plain_on_stack_ ? &*network_ : nullptr; }

  // Whether the function is one network alone. If not, network and ChangeNetwork fail with
  // kUnsupported.
  bool plain() const { return network_ && !encoding_; }
  const Network& network() const;
  // `change` must keep the architecture and the settings, and change nothing if it fails.
  void ChangeNetwork(FunctionRef<void(Network&)> change);

  const Box& domain() const { return domain_; }
  void SetDomain(Box domain);

  // Empty, or one for each column.
  const std::vector<std::string>& input_names() const { return input_names_; }
  const std::vector<std::string>& output_names() const { return output_names_; }
  void SetInputNames(std::vector<std::string> names);
  void SetOutputNames(std::vector<std::string> names);

  const std::string& notes() const { return notes_; }
  void SetNotes(std::string notes);

  // An object, or null. Set it after the domain.
  const Json& report() const { return report_; }
  void SetReport(Json report);

  // What is known of the errors and of the data. Each may be null, and a change to the function
  // clears it. The measured error is an approximation's, and comes and goes with its report.
  const Spread* spread() const { return spread_.get(); }
  const Support* support() const { return support_.get(); }
  const MeasuredError* measured_error() const { return measured_error_.get(); }
  void SetSpread(Spread spread);
  void SetSupport(std::shared_ptr<const Support> support) { support_ = std::move(support); }

  // The shape that is guaranteed, or null. The signs of the weights prove it for all inputs, so it
  // outlasts a change of domain, but not one to the function. Its indices must be the model's.
  const Shape* shape() const { return shape_.get(); }
  bool CanProve(const Shape& shape) const;
  void SetShape(const Shape& shape);

 private:
  void RequirePlain() const;
  void KeepWhatHoldsOn(const Box& domain);

  // Exactly one of the three.
  std::optional<Network> network_;
  std::optional<Pieces> pieces_;
  std::optional<OutputGroups> groups_;
  std::optional<Encoding> encoding_;
  bool plain_on_stack_ = false;
  Box domain_;
  std::vector<std::string> input_names_;
  std::vector<std::string> output_names_;
  std::string notes_;
  Json report_;
  std::shared_ptr<const Spread> spread_;
  std::shared_ptr<const Support> support_;
  std::shared_ptr<const MeasuredError> measured_error_;
  std::shared_ptr<const Shape> shape_;
};

// x -> outer(inner(x)) for plain models, with inner's domain and the names of the two ends.
Model Compose(const Model& outer, const Model& inner);

}  // namespace uat
