#include "io/function_tensors.h"

namespace uat {
namespace {

std::string CodesTensor(int64_t input) { return Join("encoding.", input, ".codes"); }

}  // namespace

void AddTensors(const Encoding& encoding, TensorList& tensors) {
  for (int64_t index = 0; index < encoding.inputs(); ++index) {
    const InputEncoding& input = encoding[index];
    if (input.kind != InputEncoding::kCategory) continue;
    tensors.Borrow(CodesTensor(index), {input.levels(), input.width}, input.codes);
  }
}

Encoding TakeEncoding(const Json& description, TensorSet& tensors) {
  std::vector<InputEncoding> inputs = ParseEncoding(description);
  for (int64_t index = 0; index < std::ssize(inputs); ++index) {
    InputEncoding& input = inputs[index];
    if (input.kind != InputEncoding::kCategory) continue;
    tensors.MoveTo(input.codes, CodesTensor(index), {input.levels(), input.width});
  }
  return Encoding(std::move(inputs));
}

}  // namespace uat
