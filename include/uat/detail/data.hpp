// Part of uat.hpp: the owner of a uat_data.
#ifndef UAT_DETAIL_DATA_HPP
#define UAT_DETAIL_DATA_HPP

#include <memory>

#include "arguments.hpp"

namespace uat {
inline namespace v1 {

// Named arrays for a fit. They are borrowed, and must last until the Data's last use.
class Data {
 public:
  Data() {
    uat_data* created = nullptr;
    check(uat_data_create(&created));
    handle_.reset(created);
  }

  Data& set(const std::string& name, const double* values, int64_t rows, int64_t columns,
            int64_t stride) {
    check(uat_data_set(get(), detail::c_str(name), values, rows, columns, stride));
    return *this;
  }
  Data& set(const std::string& name, const float* values, int64_t rows, int64_t columns,
            int64_t stride) {
    check(uat_data_set_f32(get(), detail::c_str(name), values, rows, columns, stride));
    return *this;
  }

  template <class T>
  Data& set(const std::string& name, const std::vector<T>& values, int64_t columns = 1) {
    return set(name, values.data(), detail::rows(name, values, columns), columns, columns);
  }
  // A temporary would be gone before the fit.
  template <class T>
  Data& set(const std::string&, const std::vector<T>&&, int64_t = 1) = delete;

  // That input's column holds indices into the labels, which are copied.
  Data& set_categories(int64_t input, const std::vector<std::string>& labels) {
    const std::vector<const char*> pointers = detail::c_strs(labels);
    check(uat_data_set_categories(get(), input, pointers.data(), detail::size(pointers)));
    return *this;
  }

  // The handle, for C calls.
  uat_data* get() noexcept { return handle_.get(); }
  const uat_data* get() const noexcept { return handle_.get(); }

 private:
  std::unique_ptr<uat_data, void (*)(uat_data*)> handle_{nullptr, uat_data_destroy};
};

}  // namespace v1
}  // namespace uat

#endif  // UAT_DETAIL_DATA_HPP
