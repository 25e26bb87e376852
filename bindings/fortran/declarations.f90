! The functions of uat.h that the module calls, with c_ in place of uat_. An array that may be NULL,
! or that the library borrows, is a c_ptr.
module uat_declarations
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    function c_last_error() bind(c, name="uat_last_error")
      import
      type(c_ptr) :: c_last_error
    end function

    function c_create(widths, count, options, model) bind(c, name="uat_create")
      import
      integer(c_int64_t), intent(in) :: widths(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: model
      integer(c_int32_t) :: c_create
    end function

    subroutine c_destroy(model) bind(c, name="uat_destroy")
      import
      type(c_ptr), value :: model
    end subroutine

    function c_copy(model, copy) bind(c, name="uat_copy")
      import
      type(c_ptr), value :: model
      type(c_ptr), intent(out) :: copy
      integer(c_int32_t) :: c_copy
    end function

    function c_apply(model, x, rows, y) bind(c, name="uat_apply")
      import
      type(c_ptr), value :: model
      real(c_double), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      real(c_double), intent(out) :: y(*)
      integer(c_int32_t) :: c_apply
    end function

    function c_apply_f32(model, x, rows, y) bind(c, name="uat_apply_f32")
      import
      type(c_ptr), value :: model
      real(c_float), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      real(c_float), intent(out) :: y(*)
      integer(c_int32_t) :: c_apply_f32
    end function

    function c_grad(model, x, target, rows, options, loss, gradient) bind(c, name="uat_grad")
      import
      type(c_ptr), value :: model, options
      real(c_double), intent(in) :: x(*), target(*)
      integer(c_int64_t), value :: rows
      real(c_double), intent(out) :: loss, gradient(*)
      integer(c_int32_t) :: c_grad
    end function

    function c_grad_f32(model, x, target, rows, options, loss, gradient) &
        bind(c, name="uat_grad_f32")
      import
      type(c_ptr), value :: model, options
      real(c_float), intent(in) :: x(*), target(*)
      integer(c_int64_t), value :: rows
      real(c_double), intent(out) :: loss, gradient(*)
      integer(c_int32_t) :: c_grad_f32
    end function

    function c_sgd_step(model, gradient, learning_rate, momentum, velocity) &
        bind(c, name="uat_sgd_step")
      import
      type(c_ptr), value :: model, velocity
      real(c_double), intent(in) :: gradient(*)
      real(c_double), value :: learning_rate, momentum
      integer(c_int32_t) :: c_sgd_step
    end function

    function c_jacobian(model, x, rows, y, jacobian) bind(c, name="uat_jacobian")
      import
      type(c_ptr), value :: model
      real(c_double), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      real(c_double), intent(out) :: y(*), jacobian(*)
      integer(c_int32_t) :: c_jacobian
    end function

    function c_jacobian_f32(model, x, rows, y, jacobian) bind(c, name="uat_jacobian_f32")
      import
      type(c_ptr), value :: model
      real(c_float), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      real(c_float), intent(out) :: y(*), jacobian(*)
      integer(c_int32_t) :: c_jacobian_f32
    end function

    function c_in_domain(model, x, rows, inside) bind(c, name="uat_in_domain")
      import
      type(c_ptr), value :: model
      real(c_double), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      integer(c_int32_t), intent(out) :: inside(*)
      integer(c_int32_t) :: c_in_domain
    end function

    function c_in_domain_f32(model, x, rows, inside) bind(c, name="uat_in_domain_f32")
      import
      type(c_ptr), value :: model
      real(c_float), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      integer(c_int32_t), intent(out) :: inside(*)
      integer(c_int32_t) :: c_in_domain_f32
    end function

    function c_std(model, x, rows, deviations) bind(c, name="uat_std")
      import
      type(c_ptr), value :: model
      real(c_double), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      real(c_double), intent(out) :: deviations(*)
      integer(c_int32_t) :: c_std
    end function

    function c_solve(model, target, start, rows, unknowns, outputs, count, tolerance, x, flags) &
        bind(c, name="uat_solve")
      import
      type(c_ptr), value :: model, outputs, tolerance
      real(c_double), intent(in) :: target(*)
      type(c_ptr), value :: start, x
      integer(c_int64_t), value :: rows, count
      integer(c_int64_t), intent(in) :: unknowns(*)
      integer(c_int32_t), intent(out) :: flags(*)
      integer(c_int32_t) :: c_solve
    end function

    function c_solve_f32(model, goal, start, rows, unknowns, outputs, count, tolerance, x, flags) &
        bind(c, name="uat_solve_f32")
      import
      type(c_ptr), value :: model, outputs, tolerance
      real(c_float), intent(in) :: goal(*)
      type(c_ptr), value :: start, x
      integer(c_int64_t), value :: rows, count
      integer(c_int64_t), intent(in) :: unknowns(*)
      integer(c_int32_t), intent(out) :: flags(*)
      integer(c_int32_t) :: c_solve_f32
    end function

    function c_jacobian_bounds(model, lower, upper, options, low, high, gap, lowest, highest) &
        bind(c, name="uat_jacobian_bounds")
      import
      type(c_ptr), value :: model, options, lowest, highest
      real(c_double), intent(in) :: lower(*), upper(*)
      real(c_double), intent(out) :: low(*), high(*), gap(*)
      integer(c_int32_t) :: c_jacobian_bounds
    end function

    function c_interval(model, x, rows, level, low, high) bind(c, name="uat_interval")
      import
      type(c_ptr), value :: model
      real(c_double), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      real(c_double), value :: level
      real(c_double), intent(out) :: low(*), high(*)
      integer(c_int32_t) :: c_interval
    end function

    function c_in_support(model, x, rows, inside) bind(c, name="uat_in_support")
      import
      type(c_ptr), value :: model
      real(c_double), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      integer(c_int32_t), intent(out) :: inside(*)
      integer(c_int32_t) :: c_in_support
    end function

    function c_std_f32(model, x, rows, deviations) bind(c, name="uat_std_f32")
      import
      type(c_ptr), value :: model
      real(c_float), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      real(c_float), intent(out) :: deviations(*)
      integer(c_int32_t) :: c_std_f32
    end function

    function c_interval_f32(model, x, rows, level, low, high) bind(c, name="uat_interval_f32")
      import
      type(c_ptr), value :: model
      real(c_float), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      real(c_double), value :: level
      real(c_float), intent(out) :: low(*), high(*)
      integer(c_int32_t) :: c_interval_f32
    end function

    function c_in_support_f32(model, x, rows, inside) bind(c, name="uat_in_support_f32")
      import
      type(c_ptr), value :: model
      real(c_float), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      integer(c_int32_t), intent(out) :: inside(*)
      integer(c_int32_t) :: c_in_support_f32
    end function

    function c_region(model, x, rows, labels) bind(c, name="uat_region")
      import
      type(c_ptr), value :: model
      real(c_double), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      integer(c_int32_t), intent(out) :: labels(*)
      integer(c_int32_t) :: c_region
    end function

    function c_region_f32(model, x, rows, labels) bind(c, name="uat_region_f32")
      import
      type(c_ptr), value :: model
      real(c_float), intent(in) :: x(*)
      integer(c_int64_t), value :: rows
      integer(c_int32_t), intent(out) :: labels(*)
      integer(c_int32_t) :: c_region_f32
    end function

    pure function c_piece_count(model) bind(c, name="uat_piece_count")
      import
      type(c_ptr), value :: model
      integer(c_int64_t) :: c_piece_count
    end function

    pure function c_category_count(model, input) bind(c, name="uat_category_count")
      import
      type(c_ptr), value :: model
      integer(c_int64_t), value :: input
      integer(c_int64_t) :: c_category_count
    end function

    function c_category_label(model, input, index, buffer, capacity, length) &
        bind(c, name="uat_category_label")
      import
      type(c_ptr), value :: model, buffer
      integer(c_int64_t), value :: input, index, capacity
      integer(c_int64_t), intent(out) :: length
      integer(c_int32_t) :: c_category_label
    end function

    function c_category_index(model, input, label, index) bind(c, name="uat_category_index")
      import
      type(c_ptr), value :: model
      integer(c_int64_t), value :: input
      character(kind=c_char), intent(in) :: label(*)
      integer(c_int64_t), intent(out) :: index
      integer(c_int32_t) :: c_category_index
    end function

    function c_data_set_categories(data, input, labels, count) &
        bind(c, name="uat_data_set_categories")
      import
      type(c_ptr), value :: data
      integer(c_int64_t), value :: input, count
      type(c_ptr), intent(in) :: labels(*)
      integer(c_int32_t) :: c_data_set_categories
    end function

    function c_data_create(data) bind(c, name="uat_data_create")
      import
      type(c_ptr), intent(out) :: data
      integer(c_int32_t) :: c_data_create
    end function

    subroutine c_data_destroy(data) bind(c, name="uat_data_destroy")
      import
      type(c_ptr), value :: data
    end subroutine

    function c_data_set(data, name, values, rows, columns, stride) bind(c, name="uat_data_set")
      import
      type(c_ptr), value :: data, values
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: rows, columns, stride
      integer(c_int32_t) :: c_data_set
    end function

    function c_data_set_f32(data, name, values, rows, columns, stride) &
        bind(c, name="uat_data_set_f32")
      import
      type(c_ptr), value :: data, values
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: rows, columns, stride
      integer(c_int32_t) :: c_data_set_f32
    end function

    function c_fit(data, start, options, model) bind(c, name="uat_fit")
      import
      type(c_ptr), value :: data, start, options
      type(c_ptr), intent(out) :: model
      integer(c_int32_t) :: c_fit
    end function

    function c_data_set_ranks(data, rank, ranks, callback, user) bind(c, name="uat_data_set_ranks")
      import
      type(c_ptr), value :: data, user
      integer(c_int64_t), value :: rank, ranks
      type(c_funptr), value :: callback
      integer(c_int32_t) :: c_data_set_ranks
    end function

    function c_approximation_create(lower, upper, inputs, outputs, options, approximation) &
        bind(c, name="uat_approximation_create")
      import
      real(c_double), intent(in) :: lower(*), upper(*)
      integer(c_int64_t), value :: inputs, outputs
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: approximation
      integer(c_int32_t) :: c_approximation_create
    end function

    subroutine c_approximation_destroy(approximation) bind(c, name="uat_approximation_destroy")
      import
      type(c_ptr), value :: approximation
    end subroutine

    function c_approximation_set_regions(approximation, regions, user) &
        bind(c, name="uat_approximation_set_regions")
      import
      type(c_ptr), value :: approximation, user
      type(c_funptr), value :: regions
      integer(c_int32_t) :: c_approximation_set_regions
    end function

    function c_approximation_set_start(approximation, start) &
        bind(c, name="uat_approximation_set_start")
      import
      type(c_ptr), value :: approximation, start
      integer(c_int32_t) :: c_approximation_set_start
    end function

    function c_approximate(approximation, callback, user, model) bind(c, name="uat_approximate")
      import
      type(c_ptr), value :: approximation, user
      type(c_funptr), value :: callback
      type(c_ptr), intent(out) :: model
      integer(c_int32_t) :: c_approximate
    end function

    function c_options_set_progress(options, callback, user) &
        bind(c, name="uat_options_set_progress")
      import
      type(c_ptr), value :: options, user
      type(c_funptr), value :: callback
      integer(c_int32_t) :: c_options_set_progress
    end function

    function c_progress_get(progress, stage, fraction, seconds, error) &
        bind(c, name="uat_progress_get")
      import
      type(c_ptr), value :: progress
      type(c_ptr), intent(out) :: stage
      real(c_double), intent(out) :: fraction, seconds, error
      integer(c_int32_t) :: c_progress_get
    end function

    function c_report_int(model, name, value) bind(c, name="uat_report_int")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), intent(out) :: value
      integer(c_int32_t) :: c_report_int
    end function

    function c_report_double(model, name, value) bind(c, name="uat_report_double")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(out) :: value
      integer(c_int32_t) :: c_report_double
    end function

    function c_report_doubles(model, name, values, capacity, count) &
        bind(c, name="uat_report_doubles")
      import
      type(c_ptr), value :: model, values
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(out) :: count
      integer(c_int32_t) :: c_report_doubles
    end function

    function c_report_string(model, name, buffer, capacity, length) &
        bind(c, name="uat_report_string")
      import
      type(c_ptr), value :: model, buffer
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(out) :: length
      integer(c_int32_t) :: c_report_string
    end function

    function c_report_json(model, buffer, capacity, length) bind(c, name="uat_report_json")
      import
      type(c_ptr), value :: model, buffer
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(out) :: length
      integer(c_int32_t) :: c_report_json
    end function

    function c_save(model, path) bind(c, name="uat_save")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: c_save
    end function

    function c_load(path, model) bind(c, name="uat_load")
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: model
      integer(c_int32_t) :: c_load
    end function

    function c_options_create(options) bind(c, name="uat_options_create")
      import
      type(c_ptr), intent(out) :: options
      integer(c_int32_t) :: c_options_create
    end function

    subroutine c_options_destroy(options) bind(c, name="uat_options_destroy")
      import
      type(c_ptr), value :: options
    end subroutine

    function c_options_set_int(options, name, value) bind(c, name="uat_options_set_int")
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: value
      integer(c_int32_t) :: c_options_set_int
    end function

    function c_options_set_double(options, name, value) bind(c, name="uat_options_set_double")
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
      integer(c_int32_t) :: c_options_set_double
    end function

    function c_options_set_string(options, name, value) bind(c, name="uat_options_set_string")
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*), value(*)
      integer(c_int32_t) :: c_options_set_string
    end function

    function c_options_set_ints(options, name, values, count) bind(c, name="uat_options_set_ints")
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), intent(in) :: values(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: c_options_set_ints
    end function

    function c_options_set_doubles(options, name, values, count) &
        bind(c, name="uat_options_set_doubles")
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(in) :: values(*)
      integer(c_int64_t), value :: count
      integer(c_int32_t) :: c_options_set_doubles
    end function

    pure function c_input_count(model) bind(c, name="uat_input_count")
      import
      type(c_ptr), value :: model
      integer(c_int64_t) :: c_input_count
    end function

    pure function c_output_count(model) bind(c, name="uat_output_count")
      import
      type(c_ptr), value :: model
      integer(c_int64_t) :: c_output_count
    end function

    pure function c_parameter_count(model) bind(c, name="uat_parameter_count")
      import
      type(c_ptr), value :: model
      integer(c_int64_t) :: c_parameter_count
    end function

    function c_get_parameters(model, parameters) bind(c, name="uat_get_parameters")
      import
      type(c_ptr), value :: model
      real(c_double), intent(out) :: parameters(*)
      integer(c_int32_t) :: c_get_parameters
    end function

    function c_set_parameters(model, parameters) bind(c, name="uat_set_parameters")
      import
      type(c_ptr), value :: model
      real(c_double), intent(in) :: parameters(*)
      integer(c_int32_t) :: c_set_parameters
    end function

    function c_set_num_threads(threads) bind(c, name="uat_set_num_threads")
      import
      integer(c_int64_t), value :: threads
      integer(c_int32_t) :: c_set_num_threads
    end function
  end interface
end module
