// Many rows behind an encoding. They are encoded a chunk at a time, so memory does not grow with
// them.
#include "model/encoded.h"
#include "network/chain_rule.h"
#include "network/derivatives.h"
#include "network/forward.h"
#include "platform/interrupt.h"

namespace uat {
namespace {

// Enough for the function to share a chunk among threads, in a few megabytes.
constexpr int64_t kValuesInChunk = 1 << 19;

template <class T>
class Storage {
 public:
  Matrix<T> Take(int64_t rows, int64_t columns) {
    values_.resize(rows * columns);
    return {values_.data(), rows, columns};
  }

 private:
  std::vector<T> values_;
};

// Calls visit(first, features) for consecutive chunks. A row needs room for `values_in_row`.
template <class T>
void ForEachEncodedChunk(const Encoding& encoding, Matrix<const T> x, int64_t values_in_row,
                         const auto& visit) {
  if (x.rows > 1) encoding.RequireLabels("x", x);
  const int64_t chunk = CeilDivide(kValuesInChunk, values_in_row);
  Storage<T> storage;
  for (int64_t first = 0; first < x.rows; first += chunk) {
    if (first > 0) CheckForInterrupt();
    const Matrix<T> features = storage.Take(std::min(chunk, x.rows - first), encoding.features());
    for (int64_t row = 0; row < features.rows; ++row) {
      encoding.Encode(x[first + row], features[row]);
    }
    visit(first, Matrix<const T>(features));
  }
}

// One output's second derivatives along the inputs, from its derivatives along the features.
template <class T>
void ToInputCurvatures(const Encoding& encoding, const T* x, const T* features, const T* slopes,
                       Matrix<const T> curvatures, Matrix<T> hessian) {
  std::vector<T> mixed(encoding.features() * encoding.inputs());  // [inputs, features]
  std::vector<T> along_inputs(encoding.inputs());
  for (int64_t feature = 0; feature < encoding.features(); ++feature) {
    ToInputSlopes(encoding, x, features, curvatures[feature], along_inputs.data());
    for (int64_t index = 0; index < encoding.inputs(); ++index) {
      mixed[index * encoding.features() + feature] = along_inputs[index];
    }
  }
  for (int64_t index = 0; index < encoding.inputs(); ++index) {
    ToInputSlopes(encoding, x, features, &mixed[index * encoding.features()], hessian[index]);
    const int64_t first = encoding.offset(index);
    for (int64_t feature = 0; feature < encoding[index].smooth_features(); ++feature) {
      hessian[index][index] += static_cast<T>(encoding[index].Curvature(features + first, feature) *
                                              slopes[first + feature]);
    }
    for (int64_t other = 0; other < index; ++other) hessian[other][index] = hessian[index][other];
  }
}

}  // namespace

template <class T, class Function>
void Forward(Encoded<Function> model, ConstMatrix<T> x, Matrix<T> y) {
  ForEachEncodedChunk(model.encoding, x, model.encoding.features(),
                      [&](int64_t first, Matrix<const T> features) {
                        Forward(model.function, features, y.Rows(first, features.rows));
                      });
}

template <class T, class Function>
void Jacobian(Encoded<Function> model, ConstMatrix<T> x, Matrix<T> y, Matrix<T> jacobians) {
  const int64_t outputs = model.function.outputs();
  const int64_t width = model.encoding.features();
  Storage<T> for_values;
  Storage<T> for_slopes;
  const auto differentiate = [&](int64_t first, Matrix<const T> features) {
    const Matrix<T> values =
        y.data != nullptr ? y.Rows(first, features.rows) : for_values.Take(features.rows, outputs);
    const Matrix<T> slopes = for_slopes.Take(features.rows, outputs * width);
    Jacobian(model.function, features, values, slopes);
    for (int64_t row = 0; row < features.rows; ++row) {
      for (int64_t output = 0; output < outputs; ++output) {
        ToInputSlopes(model.encoding, x[first + row], features[row], slopes[row] + output * width,
                      jacobians[first + row] + output * x.columns);
        SpreadNan(values[row][output], jacobians[first + row] + output * x.columns, x.columns);
      }
    }
  };
  ForEachEncodedChunk(model.encoding, x, outputs * width, differentiate);
}

template <class T, class Function>
void Hessian(Encoded<Function> model, ConstMatrix<T> x, Matrix<T> hessians) {
  const int64_t outputs = model.function.outputs();
  const int64_t width = model.encoding.features();
  Storage<T> for_values;
  Storage<T> for_slopes;
  Storage<T> for_curvatures;
  const auto differentiate = [&](int64_t first, Matrix<const T> features) {
    const Matrix<T> values = for_values.Take(features.rows, outputs);
    const Matrix<T> slopes = for_slopes.Take(features.rows, outputs * width);
    const Matrix<T> curvatures = for_curvatures.Take(features.rows, outputs * width * width);
    Jacobian(model.function, features, values, slopes);
    Hessian(model.function, features, curvatures);
    for (int64_t row = 0; row < features.rows; ++row) {
      for (int64_t output = 0; output < outputs; ++output) {
        ToInputCurvatures<T>(
            model.encoding, x[first + row], features[row], slopes[row] + output * width,
            {curvatures[row] + output * width * width, width, width},
            {hessians[first + row] + output * x.columns * x.columns, x.columns, x.columns});
        SpreadNan(values[row][output], hessians[first + row] + output * x.columns * x.columns,
                  x.columns * x.columns);
      }
    }
  };
  ForEachEncodedChunk(model.encoding, x, outputs * width * width, differentiate);
}

template void Forward(Encoded<Network>, ConstMatrix<float>, Matrix<float>);
template void Forward(Encoded<Network>, ConstMatrix<double>, Matrix<double>);
template void Forward(Encoded<Pieces>, ConstMatrix<float>, Matrix<float>);
template void Forward(Encoded<Pieces>, ConstMatrix<double>, Matrix<double>);
template void Forward(Encoded<OutputGroups>, ConstMatrix<float>, Matrix<float>);
template void Forward(Encoded<OutputGroups>, ConstMatrix<double>, Matrix<double>);
template void Jacobian(Encoded<Network>, ConstMatrix<float>, Matrix<float>, Matrix<float>);
template void Jacobian(Encoded<Network>, ConstMatrix<double>, Matrix<double>, Matrix<double>);
template void Jacobian(Encoded<Pieces>, ConstMatrix<float>, Matrix<float>, Matrix<float>);
template void Jacobian(Encoded<Pieces>, ConstMatrix<double>, Matrix<double>, Matrix<double>);
template void Jacobian(Encoded<OutputGroups>, ConstMatrix<float>, Matrix<float>, Matrix<float>);
template void Jacobian(Encoded<OutputGroups>, ConstMatrix<double>, Matrix<double>, Matrix<double>);
template void Hessian(Encoded<Network>, ConstMatrix<float>, Matrix<float>);
template void Hessian(Encoded<Network>, ConstMatrix<double>, Matrix<double>);
template void Hessian(Encoded<Pieces>, ConstMatrix<float>, Matrix<float>);
template void Hessian(Encoded<Pieces>, ConstMatrix<double>, Matrix<double>);
template void Hessian(Encoded<OutputGroups>, ConstMatrix<float>, Matrix<float>);
template void Hessian(Encoded<OutputGroups>, ConstMatrix<double>, Matrix<double>);

}  // namespace uat
