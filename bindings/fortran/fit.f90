! Fitting a table.
module uat_fitting
  use uat_category_lists
  use uat_declarations
  use uat_errors
  use uat_networks
  use uat_settings
  use uat_status_codes
  use uat_text
  implicit none
  private
  public :: uat_fit, uat_ranks

  ! Says that the rows are one shard of a table: the arguments of uat_data_set_ranks in uat.h.
  type :: uat_ranks
    integer :: rank, ranks
    type(c_funptr) :: sum
    type(c_ptr) :: user = c_null_ptr
  end type

  interface uat_fit
    module procedure fit, fit_f32
  end interface

  ! A uat_data, and the first failure in filling it.
  type :: table
    type(c_ptr) :: handle = c_null_ptr
    integer :: status = UAT_OK
    character(1024) :: message = ""
  contains
    final :: free
  end type

contains

  recursive subroutine fit(net, x, y, options, weights, jacobians, validation_x, validation_y, &
                           validation_weights, start, progress, ranks, stat, errmsg, categories, &
                           groups)
    type(uat_network), intent(inout) :: net
    real(c_double), intent(in), contiguous, target :: x(:, :), y(:, :)
    real(c_double), intent(in), contiguous, target, optional :: weights(:), jacobians(:, :, :), &
      validation_x(:, :), validation_y(:, :), validation_weights(:)
    type(uat_options), intent(in), optional :: options
    type(uat_network), intent(in), optional :: start
    procedure(uat_progress_callback), optional :: progress
    type(uat_ranks), intent(in), optional :: ranks
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(uat_categories), intent(in), optional :: categories
    integer, intent(in), optional :: groups(:)
    type(table) :: data
    call finish(c_data_create(data%handle), data%status, data%message)
    call lend(data, "inputs", shape(x), x)
    call lend(data, "targets", shape(y), y)
    if (present(weights)) call lend(data, "weights", shape(weights), weights)
    if (present(jacobians) .and. data%status == UAT_OK) then
      if (.not. misshapen("jacobians", shape(jacobians), [size(x, 1), shape(y)], &
                          data%status, data%message)) &
        call lend(data, "jacobians", shape(jacobians), jacobians)
    end if
    if (present(validation_x)) &
      call lend(data, "validation_inputs", shape(validation_x), validation_x)
    if (present(validation_y)) &
      call lend(data, "validation_targets", shape(validation_y), validation_y)
    if (present(validation_weights)) &
      call lend(data, "validation_weights", shape(validation_weights), validation_weights)
    call run(net, data, size(x, 1), categories, groups, options, start, progress, ranks, stat, &
             errmsg)
  end subroutine

  recursive subroutine fit_f32(net, x, y, options, weights, jacobians, validation_x, validation_y, &
                               validation_weights, start, progress, ranks, stat, errmsg, &
                               categories, groups)
    type(uat_network), intent(inout) :: net
    real(c_float), intent(in), contiguous, target :: x(:, :), y(:, :)
    real(c_float), intent(in), contiguous, target, optional :: weights(:), jacobians(:, :, :), &
      validation_x(:, :), validation_y(:, :), validation_weights(:)
    type(uat_options), intent(in), optional :: options
    type(uat_network), intent(in), optional :: start
    procedure(uat_progress_callback), optional :: progress
    type(uat_ranks), intent(in), optional :: ranks
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(uat_categories), intent(in), optional :: categories
    integer, intent(in), optional :: groups(:)
    type(table) :: data
    call finish(c_data_create(data%handle), data%status, data%message)
    call lend_f32(data, "inputs", shape(x), x)
    call lend_f32(data, "targets", shape(y), y)
    if (present(weights)) call lend_f32(data, "weights", shape(weights), weights)
    if (present(jacobians) .and. data%status == UAT_OK) then
      if (.not. misshapen("jacobians", shape(jacobians), [size(x, 1), shape(y)], &
                          data%status, data%message)) &
        call lend_f32(data, "jacobians", shape(jacobians), jacobians)
    end if
    if (present(validation_x)) &
      call lend_f32(data, "validation_inputs", shape(validation_x), validation_x)
    if (present(validation_y)) &
      call lend_f32(data, "validation_targets", shape(validation_y), validation_y)
    if (present(validation_weights)) &
      call lend_f32(data, "validation_weights", shape(validation_weights), validation_weights)
    call run(net, data, size(x, 1), categories, groups, options, start, progress, ranks, stat, &
             errmsg)
  end subroutine

  ! The last extent counts the rows, and the others together the columns.
  recursive subroutine lend(data, name, extents, values)
    type(table), intent(inout) :: data
    character(*), intent(in) :: name
    integer, intent(in) :: extents(:)
    real(c_double), intent(in), target :: values(*)
    integer(c_int64_t) :: rows, columns
    type(c_ptr) :: address
    if (data%status /= UAT_OK) return
    rows = extents(size(extents))
    columns = product(extents(:size(extents) - 1))
    address = c_null_ptr
    if (rows * columns > 0) address = c_loc(values(1))
    call finish(c_data_set(data%handle, to_c(name), address, rows, columns, columns), &
                data%status, data%message)
  end subroutine

  recursive subroutine lend_f32(data, name, extents, values)
    type(table), intent(inout) :: data
    character(*), intent(in) :: name
    integer, intent(in) :: extents(:)
    real(c_float), intent(in), target :: values(*)
    integer(c_int64_t) :: rows, columns
    type(c_ptr) :: address
    if (data%status /= UAT_OK) return
    rows = extents(size(extents))
    columns = product(extents(:size(extents) - 1))
    address = c_null_ptr
    if (rows * columns > 0) address = c_loc(values(1))
    call finish(c_data_set_f32(data%handle, to_c(name), address, rows, columns, columns), &
                data%status, data%message)
  end subroutine

  ! The part of a fit that does not depend on the arrays' precision.
  recursive subroutine run(net, data, inputs, categories, groups, options, start, progress, ranks, &
                           stat, errmsg)
    type(uat_network), intent(inout) :: net
    type(table), intent(inout) :: data
    integer, intent(in) :: inputs
    type(uat_categories), intent(in), optional :: categories
    integer, intent(in), optional :: groups(:)
    type(uat_options), intent(in), optional :: options
    type(uat_network), intent(in), optional :: start
    procedure(uat_progress_callback), optional :: progress
    type(uat_ranks), intent(in), optional :: ranks
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_options), target :: settings
    real(c_double), allocatable, target :: group_numbers(:)
    type(c_ptr) :: first, model
    integer(c_int32_t) :: status
    if (present(groups)) then
      group_numbers = groups
      call lend(data, "groups", shape(groups), group_numbers)
    end if
    if (present(categories)) &
      call hand_over_categories(categories, data%handle, inputs, data%status, data%message)
    first = c_null_ptr
    if (present(start) .and. data%status == UAT_OK) then
      if (.not. empty(start, data%status, data%message)) first = start%handle()
    end if
    if (data%status == UAT_OK) &
      call finish(settings%prepare(options, progress), data%status, data%message)
    if (present(ranks) .and. data%status == UAT_OK) &
      call finish(share(data, ranks), data%status, data%message)
    if (data%status /= UAT_OK) then
      if (present(ranks)) call withdraw(ranks)
      call fail(data%status, trim(data%message), stat, errmsg)
      return
    end if
    status = c_fit(data%handle, first, settings%handle, model)
    call adopt(net, model)
    call finish(status, stat, errmsg)
  end subroutine

  recursive integer(c_int32_t) function share(data, ranks)
    type(table), intent(in) :: data
    type(uat_ranks), intent(in) :: ranks
    share = c_data_set_ranks(data%handle, int(ranks%rank, c_int64_t), &
                             int(ranks%ranks, c_int64_t), ranks%sum, ranks%user)
  end function

  ! The other ranks are waiting in uat_fit. Joining them with no arrays makes it fail on them all.
  recursive subroutine withdraw(ranks)
    type(uat_ranks), intent(in) :: ranks
    type(table) :: nothing
    type(c_ptr) :: model
    nothing%status = c_data_create(nothing%handle)
    if (nothing%status == UAT_OK) nothing%status = share(nothing, ranks)
    if (nothing%status == UAT_OK) &
      nothing%status = c_fit(nothing%handle, c_null_ptr, c_null_ptr, model)
  end subroutine

  recursive subroutine free(self)
    type(table), intent(inout) :: self
    call c_data_destroy(self%handle)
  end subroutine
end module
