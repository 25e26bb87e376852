! A network. Arrays are x(inputs, rows), y(outputs, rows) and jacobian(inputs, outputs, rows), or
! the same without rows for one.
!
! Fortran 2008 needs a procedure for each precision and rank, and a submodule would have to declare
! each of them twice. So the methods are in network/, by topic, and are included at the end.
module uat_networks
  use uat_declarations
  use uat_errors
  use uat_settings
  use uat_status_codes
  use uat_text
  implicit none
  private
  public :: uat_network, adopt, empty

  type :: uat_network
    private
    type(c_ptr) :: model = c_null_ptr
    ! SOURCE= and array constructors copy a value without calling its assignment. Such a copy gets a
    ! new token, whose address is not the one that it holds, and so it never frees the model.
    integer(c_intptr_t), allocatable :: token
  contains
    procedure :: create, load, save, destroy, handle
    procedure :: input_count, output_count, parameter_count, piece_count
    procedure :: category_count, category_label, category_index
    procedure :: get_parameters, set_parameters, sgd_step, jacobian_bounds, report_json
    generic :: apply => apply_row, apply_rows, apply_row_f32, apply_rows_f32
    generic :: jacobian => jacobian_row, jacobian_rows, jacobian_row_f32, jacobian_rows_f32
    generic :: solve => solve_row, solve_rows, solve_row_f32, solve_rows_f32
    generic :: std => std_row, std_rows, std_row_f32, std_rows_f32
    generic :: interval => interval_row, interval_rows, interval_row_f32, interval_rows_f32
    generic :: in_domain => in_domain_row, in_domain_row_f32
    generic :: region => region_row, region_row_f32
    generic :: in_support => in_support_row, in_support_row_f32
    generic :: grad => grad_rows, grad_rows_f32
    generic :: report => report_int32, report_int64, report_double, report_doubles, report_string
    generic :: assignment(=) => assign
    procedure, private :: apply_row, apply_rows, apply_row_f32, apply_rows_f32
    procedure, private :: jacobian_row, jacobian_rows, jacobian_row_f32, jacobian_rows_f32
    procedure, private :: solve_row, solve_rows, solve_row_f32, solve_rows_f32
    procedure, private :: std_row, std_rows, std_row_f32, std_rows_f32
    procedure, private :: interval_row, interval_rows, interval_row_f32, interval_rows_f32
    procedure, private :: in_domain_row, in_domain_row_f32, region_row, region_row_f32
    procedure, private :: in_support_row, in_support_row_f32
    procedure, private :: grad_rows, grad_rows_f32
    procedure, private :: report_int32, report_int64, report_double, report_doubles, report_string
    procedure, private :: assign
    final :: finalize
  end type

  integer(c_int64_t), parameter :: one = 1, zero = 0

contains

  ! ---- Ownership ----

  ! Takes the model that a call made. A failed call makes none, and leaves self as it was.
  recursive subroutine adopt(self, model)
    class(uat_network), intent(inout), target :: self
    type(c_ptr), intent(in) :: model
    if (.not. c_associated(model)) return
    if (owns(self)) call c_destroy(self%model)
    self%model = model
    ! An old token is kept, because gfortran reads it again after the assignment a = a.
    if (.not. allocated(self%token)) allocate (self%token)
    self%token = transfer(c_loc(self%token), 0_c_intptr_t)
  end subroutine

  recursive logical function owns(self)
    class(uat_network), intent(in), target :: self
    owns = allocated(self%token)
    if (owns) owns = self%token == transfer(c_loc(self%token), 0_c_intptr_t)
  end function

  ! Fortran 2008 lets no elemental procedure be recursive, so these three only pass their calls on.
  impure elemental subroutine destroy(self)
    class(uat_network), intent(inout), target :: self
    call release(self)
  end subroutine

  impure elemental subroutine finalize(self)
    type(uat_network), intent(inout) :: self
    call release(self)
  end subroutine

  impure elemental subroutine assign(self, other)
    class(uat_network), intent(inout) :: self
    type(uat_network), intent(in) :: other
    call copy(self, other)
  end subroutine

  recursive subroutine release(self)
    class(uat_network), intent(inout), target :: self
    if (owns(self)) call c_destroy(self%model)
    if (allocated(self%token)) deallocate (self%token)
    self%model = c_null_ptr
  end subroutine

  ! Copies before it frees, since both sides may be one variable.
  recursive subroutine copy(self, other)
    class(uat_network), intent(inout) :: self
    type(uat_network), intent(in) :: other
    type(c_ptr) :: model
    if (c_associated(other%model)) then
      call finish(c_copy(other%model, model))
      call adopt(self, model)
    else
      call self%destroy()
    end if
  end subroutine

  ! The uat_model*, for the rest of uat.h. It stays the network's own.
  recursive pure type(c_ptr) function handle(self)
    class(uat_network), intent(in) :: self
    handle = self%model
  end function

  ! ---- Making and saving ----

  recursive subroutine create(self, widths, options, stat, errmsg)
    class(uat_network), intent(inout) :: self
    integer, intent(in) :: widths(:)
    type(uat_options), intent(in), optional :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_options) :: settings
    type(c_ptr) :: model
    integer(c_int32_t) :: status
    model = c_null_ptr
    status = settings%prepare(options)
    if (status == UAT_OK) status = c_create(int(widths, c_int64_t), size(widths, 1, c_int64_t), &
                                            settings%handle, model)
    call adopt(self, model)
    call finish(status, stat, errmsg)
  end subroutine

  recursive subroutine load(self, path, stat, errmsg)
    class(uat_network), intent(inout) :: self
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: model
    call finish(c_load(to_c(path), model), stat, errmsg)
    call adopt(self, model)
  end subroutine

  recursive subroutine save(self, path, stat, errmsg)
    class(uat_network), intent(in) :: self
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (empty(self, stat, errmsg)) return
    call finish(c_save(self%model, to_c(path)), stat, errmsg)
  end subroutine

  ! ---- Sizes, which are 0 for an empty network ----

  recursive pure integer function input_count(self)
    class(uat_network), intent(in) :: self
    input_count = max(0, int(c_input_count(self%model)))
  end function

  recursive pure integer function output_count(self)
    class(uat_network), intent(in) :: self
    output_count = max(0, int(c_output_count(self%model)))
  end function

  recursive pure integer function parameter_count(self)
    class(uat_network), intent(in) :: self
    parameter_count = max(0, int(c_parameter_count(self%model)))
  end function

  recursive pure integer function piece_count(self)
    class(uat_network), intent(in) :: self
    piece_count = max(0, int(c_piece_count(self%model)))
  end function

  ! ---- Checking arguments. Each array is given by its shape. ----

  ! Fails, and is true, if there is no model.
  recursive logical function empty(self, stat, errmsg)
    class(uat_network), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    empty = .not. c_associated(self%model)
    if (present(stat)) stat = UAT_OK
    if (empty) call fail(UAT_INVALID_ARGUMENT, &
                         "the network is empty: create, load or fit it first", stat, errmsg)
  end function

  ! Fails, and is true, unless there is a model and x has the shape of its inputs.
  recursive logical function bad_inputs(self, x, stat, errmsg)
    class(uat_network), intent(in) :: self
    integer, intent(in) :: x(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    bad_inputs = empty(self, stat, errmsg)
    if (.not. bad_inputs) bad_inputs = bad_rows("x", x, self%input_count(), x, stat, errmsg)
  end function

  ! The same, and y must have the shape of the outputs for x. `name` is what the caller calls y.
  recursive logical function bad_arrays(self, x, name, y, stat, errmsg)
    class(uat_network), intent(in) :: self
    integer, intent(in) :: x(:), y(:)
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    bad_arrays = bad_inputs(self, x, stat, errmsg)
    if (.not. bad_arrays) bad_arrays = bad_rows(name, y, self%output_count(), x, stat, errmsg)
  end function

  ! Fails, and is true, unless an array of this shape has `width` values for each row of x.
  recursive logical function bad_rows(name, extents, width, x, stat, errmsg)
    character(*), intent(in) :: name
    integer, intent(in) :: extents(:), width, x(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: needed(2)
    needed = [width, x(size(x))]
    bad_rows = misshapen(name, extents, needed(:size(x)), stat, errmsg)
  end function

  ! ---- The other methods ----

  include "network/evaluating.inc"
  include "network/locating.inc"
  include "network/error_bars.inc"
  include "network/solving.inc"
  include "network/bounds.inc"
  include "network/training.inc"
  include "network/labels.inc"
  include "network/report.inc"
end module
