! A network. Arrays are x(inputs, rows), y(outputs, rows) and jacobian(inputs, outputs, rows), or
! the same without rows for one.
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
    procedure :: get_parameters, set_parameters, sgd_step, in_domain, region, report_json
    procedure :: jacobian_bounds
    generic :: apply => apply_row, apply_rows, apply_row_f32, apply_rows_f32
    generic :: jacobian => jacobian_row, jacobian_rows, jacobian_row_f32, jacobian_rows_f32
    generic :: solve => solve_row, solve_rows, solve_row_f32, solve_rows_f32
    generic :: std => std_row, std_rows, std_row_f32, std_rows_f32
    generic :: interval => interval_row, interval_rows, interval_row_f32, interval_rows_f32
    generic :: in_support => in_support_row, in_support_row_f32
    generic :: grad => grad_rows, grad_rows_f32
    generic :: report => report_int32, report_int64, report_double, report_doubles, report_string
    generic :: assignment(=) => assign
    procedure, private :: apply_row, apply_rows, apply_row_f32, apply_rows_f32
    procedure, private :: jacobian_row, jacobian_rows, jacobian_row_f32, jacobian_rows_f32
    procedure, private :: solve_row, solve_rows, solve_row_f32, solve_rows_f32
    procedure, private :: std_row, std_rows, std_row_f32, std_rows_f32
    procedure, private :: interval_row, interval_rows, interval_row_f32, interval_rows_f32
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

  ! Fails, and is true, unless these shapes suit the network and each other. `name` is y's.
  recursive logical function unsuited(self, x, y, stat, errmsg, jacobian, name)
    class(uat_network), intent(in) :: self
    integer, intent(in) :: x(:), y(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: jacobian(:)
    character(*), intent(in), optional :: name
    integer :: rank, rows, needed(3)
    unsuited = .true.
    if (empty(self, stat, errmsg)) return
    rank = size(x)
    rows = x(rank)
    needed(:2) = [self%input_count(), rows]
    if (misshapen("x", x, needed(:rank), stat, errmsg)) return
    needed(1) = self%output_count()
    if (present(name)) then
      if (misshapen(name, y, needed(:rank), stat, errmsg)) return
    else
      if (misshapen("y", y, needed(:rank), stat, errmsg)) return
    end if
    if (present(jacobian)) then
      needed = [x(1), y(1), rows]
      if (misshapen("jacobian", jacobian, needed(:rank + 1), stat, errmsg)) return
    end if
    unsuited = .false.
  end function

  ! Fails, and is true, unless a vector has one entry for each parameter.
  recursive logical function miscounted(self, name, vector, stat, errmsg)
    class(uat_network), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: vector(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    miscounted = empty(self, stat, errmsg)
    if (miscounted) return
    miscounted = misshapen(name, shape(vector), [self%parameter_count()], stat, errmsg)
  end function

  ! ---- Evaluating ----

  recursive subroutine apply_row(self, x, y, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:)
    real(c_double), intent(out), contiguous :: y(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(y), stat, errmsg)) return
    call finish(c_apply(self%model, x, one, y), stat, errmsg)
  end subroutine

  recursive subroutine apply_rows(self, x, y, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:, :)
    real(c_double), intent(out), contiguous :: y(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(y), stat, errmsg)) return
    call finish(c_apply(self%model, x, size(x, 2, c_int64_t), y), stat, errmsg)
  end subroutine

  recursive subroutine apply_row_f32(self, x, y, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: x(:)
    real(c_float), intent(out), contiguous :: y(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(y), stat, errmsg)) return
    call finish(c_apply_f32(self%model, x, one, y), stat, errmsg)
  end subroutine

  recursive subroutine apply_rows_f32(self, x, y, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: x(:, :)
    real(c_float), intent(out), contiguous :: y(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(y), stat, errmsg)) return
    call finish(c_apply_f32(self%model, x, size(x, 2, c_int64_t), y), stat, errmsg)
  end subroutine

  recursive subroutine jacobian_row(self, x, y, jacobian, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:)
    real(c_double), intent(out), contiguous :: y(:), jacobian(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(y), stat, errmsg, shape(jacobian))) return
    call finish(c_jacobian(self%model, x, one, y, jacobian), stat, errmsg)
  end subroutine

  recursive subroutine jacobian_rows(self, x, y, jacobian, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:, :)
    real(c_double), intent(out), contiguous :: y(:, :), jacobian(:, :, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(y), stat, errmsg, shape(jacobian))) return
    call finish(c_jacobian(self%model, x, size(x, 2, c_int64_t), y, jacobian), stat, errmsg)
  end subroutine

  recursive subroutine jacobian_row_f32(self, x, y, jacobian, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: x(:)
    real(c_float), intent(out), contiguous :: y(:), jacobian(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(y), stat, errmsg, shape(jacobian))) return
    call finish(c_jacobian_f32(self%model, x, one, y, jacobian), stat, errmsg)
  end subroutine

  recursive subroutine jacobian_rows_f32(self, x, y, jacobian, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: x(:, :)
    real(c_float), intent(out), contiguous :: y(:, :), jacobian(:, :, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(y), stat, errmsg, shape(jacobian))) return
    call finish(c_jacobian_f32(self%model, x, size(x, 2, c_int64_t), y, jacobian), stat, errmsg)
  end subroutine

  ! Whether one row lies in the box that the network was made for, and has no negative label.
  recursive logical function in_domain(self, x, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: inside(1)
    in_domain = .false.
    if (unsuited(self, shape(x), [self%output_count()], stat, errmsg)) return
    call finish(c_in_domain(self%model, x, one, inside), stat, errmsg)
    in_domain = inside(1) == 1
  end function

  ! One row's label, which is 0 for a network made without regions, and -1 after a failure.
  recursive integer function region(self, x, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: labels(1)
    region = -1
    if (unsuited(self, shape(x), [self%output_count()], stat, errmsg)) return
    call finish(c_region(self%model, x, one, labels), stat, errmsg)
    region = labels(1)
  end function

  ! ---- Solving, and limits on the slopes ----

  ! Changes x's unknowns so that the outputs equal the target. Both lists count from 1. Where solved
  ! is false, x is only the nearest point that was found.
  recursive subroutine solve_row(self, target, x, unknowns, solved, outputs, tolerance, &
                                 stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: target(:)
    real(c_double), intent(inout), contiguous, target :: x(:)
    integer, intent(in) :: unknowns(:)
    logical, intent(out) :: solved
    integer, intent(in), optional :: outputs(:)
    real(c_double), intent(in), optional, contiguous :: tolerance(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: flags(1)
    solved = .false.
    if (unsolvable(self, shape(target), shape(x), size(unknowns), stat, errmsg)) return
    call solve_in_place(self, c_loc(x), unknowns, flags, outputs, tolerance, stat, errmsg, &
                        doubles=target)
    solved = flags(1) == 1
  end subroutine

  recursive subroutine solve_rows(self, target, x, unknowns, solved, outputs, tolerance, &
                                  stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: target(:, :)
    real(c_double), intent(inout), contiguous, target :: x(:, :)
    integer, intent(in) :: unknowns(:)
    logical, intent(out) :: solved(:)
    integer, intent(in), optional :: outputs(:)
    real(c_double), intent(in), optional, contiguous :: tolerance(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t), allocatable :: flags(:)
    solved = .false.
    if (misshapen("solved", shape(solved), [size(x, 2)], stat, errmsg)) return
    if (unsolvable(self, shape(target), shape(x), size(unknowns), stat, errmsg)) return
    if (size(x) == 0) return
    allocate (flags(size(solved)))
    call solve_in_place(self, c_loc(x), unknowns, flags, outputs, tolerance, stat, errmsg, &
                        doubles=target)
    solved = flags == 1
  end subroutine

  recursive subroutine solve_row_f32(self, target, x, unknowns, solved, outputs, tolerance, &
                                     stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: target(:)
    real(c_float), intent(inout), contiguous, target :: x(:)
    integer, intent(in) :: unknowns(:)
    logical, intent(out) :: solved
    integer, intent(in), optional :: outputs(:)
    real(c_double), intent(in), optional, contiguous :: tolerance(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: flags(1)
    solved = .false.
    if (unsolvable(self, shape(target), shape(x), size(unknowns), stat, errmsg)) return
    call solve_in_place(self, c_loc(x), unknowns, flags, outputs, tolerance, stat, errmsg, &
                        floats=target)
    solved = flags(1) == 1
  end subroutine

  recursive subroutine solve_rows_f32(self, target, x, unknowns, solved, outputs, tolerance, &
                                      stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: target(:, :)
    real(c_float), intent(inout), contiguous, target :: x(:, :)
    integer, intent(in) :: unknowns(:)
    logical, intent(out) :: solved(:)
    integer, intent(in), optional :: outputs(:)
    real(c_double), intent(in), optional, contiguous :: tolerance(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t), allocatable :: flags(:)
    solved = .false.
    if (misshapen("solved", shape(solved), [size(x, 2)], stat, errmsg)) return
    if (unsolvable(self, shape(target), shape(x), size(unknowns), stat, errmsg)) return
    if (size(x) == 0) return
    allocate (flags(size(solved)))
    call solve_in_place(self, c_loc(x), unknowns, flags, outputs, tolerance, stat, errmsg, &
                        floats=target)
    solved = flags == 1
  end subroutine

  ! Fails, and is true, unless the shapes of the target and of x suit so many unknowns.
  recursive logical function unsolvable(self, target, x, count, stat, errmsg)
    class(uat_network), intent(in) :: self
    integer, intent(in) :: target(:), x(:), count
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: needed(2)
    unsolvable = .true.
    if (empty(self, stat, errmsg)) return
    needed = [self%input_count(), x(size(x))]
    if (misshapen("x", x, needed(:size(x)), stat, errmsg)) return
    needed(1) = count
    unsolvable = misshapen("target", target, needed(:size(x)), stat, errmsg)
  end function

  ! The target is one of the last two, and x has its kind.
  recursive subroutine solve_in_place(self, x, unknowns, flags, outputs, tolerance, stat, errmsg, &
                                      doubles, floats)
    class(uat_network), intent(in) :: self
    type(c_ptr), intent(in) :: x
    integer, intent(in) :: unknowns(:)
    integer(c_int32_t), intent(out), contiguous :: flags(:)
    integer, intent(in), optional :: outputs(:)
    real(c_double), intent(in), optional, contiguous, target :: tolerance(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(c_double), intent(in), optional :: doubles(*)
    real(c_float), intent(in), optional :: floats(*)
    ! An automatic array would be on the heap, so a few unknowns have room of a fixed size.
    integer(c_int64_t), target :: few(8, 2)
    integer(c_int64_t), allocatable, target :: many(:, :)
    integer(c_int64_t), pointer, contiguous :: lists(:, :)
    type(c_ptr) :: chosen, limits
    integer(c_int64_t) :: rows, count
    integer :: at
    flags = 0
    chosen = c_null_ptr
    limits = c_null_ptr
    rows = size(flags)
    count = size(unknowns)
    do at = 1, size(unknowns)
      if (no_such_input(unknowns(at), self%input_count(), stat, errmsg)) return
    end do
    lists => few
    if (count > size(few, 1)) then
      allocate (many(count, 2))
      lists => many
    end if
    lists(:count, 1) = unknowns - 1
    if (present(outputs) .and. count > 0) then
      if (misshapen("outputs", shape(outputs), shape(unknowns), stat, errmsg)) return
      if (any(outputs < 1 .or. outputs > self%output_count())) then
        call fail(UAT_INVALID_ARGUMENT, "outputs must be from 1 to output_count()", stat, errmsg)
        return
      end if
      lists(:count, 2) = outputs - 1
      chosen = c_loc(lists(1, 2))
    end if
    if (present(tolerance) .and. count > 0) then
      if (misshapen("tolerance", shape(tolerance), shape(unknowns), stat, errmsg)) return
      limits = c_loc(tolerance)
    end if
    if (present(doubles)) then
      call finish(c_solve(self%model, doubles, x, rows, lists, chosen, count, limits, x, flags), &
                  stat, errmsg)
    else
      call finish(c_solve_f32(self%model, floats, x, rows, lists, chosen, count, limits, x, &
                              flags), stat, errmsg)
    end if
  end subroutine

  ! Limits low(inputs, outputs) and high(inputs, outputs) that each slope keeps over the box.
  recursive subroutine jacobian_bounds(self, lower, upper, low, high, gap, options, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: lower(:), upper(:)
    real(c_double), intent(out), contiguous :: low(:, :), high(:, :)
    real(c_double), intent(out), optional :: gap(:, :)
    type(uat_options), intent(in), optional :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(c_double), allocatable :: gaps(:, :)
    type(call_options) :: settings
    integer(c_int32_t) :: status
    integer :: needed(2)
    if (empty(self, stat, errmsg)) return
    needed = [self%input_count(), self%output_count()]
    if (misshapen("lower", shape(lower), needed(:1), stat, errmsg)) return
    if (misshapen("upper", shape(upper), needed(:1), stat, errmsg)) return
    if (misshapen("low", shape(low), needed, stat, errmsg)) return
    if (misshapen("high", shape(high), needed, stat, errmsg)) return
    if (present(gap)) then
      if (misshapen("gap", shape(gap), needed, stat, errmsg)) return
    end if
    allocate (gaps(needed(1), needed(2)))
    status = settings%prepare(options)
    if (status == UAT_OK) status = c_jacobian_bounds(self%model, lower, upper, settings%handle, &
                                                     low, high, gaps, c_null_ptr, c_null_ptr)
    if (status == UAT_OK .and. present(gap)) gap = gaps
    call finish(status, stat, errmsg)
  end subroutine

  ! ---- Error bars and support ----

  recursive subroutine std_row(self, x, deviations, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:)
    real(c_double), intent(out), contiguous :: deviations(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(deviations), stat, errmsg, name="deviations")) return
    call finish(c_std(self%model, x, one, deviations), stat, errmsg)
  end subroutine

  recursive subroutine std_rows(self, x, deviations, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:, :)
    real(c_double), intent(out), contiguous :: deviations(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(deviations), stat, errmsg, name="deviations")) return
    call finish(c_std(self%model, x, size(x, 2, c_int64_t), deviations), stat, errmsg)
  end subroutine

  recursive subroutine std_row_f32(self, x, deviations, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: x(:)
    real(c_float), intent(out), contiguous :: deviations(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(deviations), stat, errmsg, name="deviations")) return
    call finish(c_std_f32(self%model, x, one, deviations), stat, errmsg)
  end subroutine

  recursive subroutine std_rows_f32(self, x, deviations, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: x(:, :)
    real(c_float), intent(out), contiguous :: deviations(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(deviations), stat, errmsg, name="deviations")) return
    call finish(c_std_f32(self%model, x, size(x, 2, c_int64_t), deviations), stat, errmsg)
  end subroutine

  recursive subroutine interval_row(self, x, level, low, high, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:)
    real(c_double), intent(in) :: level
    real(c_double), intent(out), contiguous :: low(:), high(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(low), stat, errmsg, name="low")) return
    if (misshapen("high", shape(high), shape(low), stat, errmsg)) return
    call finish(c_interval(self%model, x, one, level, low, high), stat, errmsg)
  end subroutine

  recursive subroutine interval_rows(self, x, level, low, high, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:, :)
    real(c_double), intent(in) :: level
    real(c_double), intent(out), contiguous :: low(:, :), high(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(low), stat, errmsg, name="low")) return
    if (misshapen("high", shape(high), shape(low), stat, errmsg)) return
    call finish(c_interval(self%model, x, size(x, 2, c_int64_t), level, low, high), stat, errmsg)
  end subroutine

  recursive subroutine interval_row_f32(self, x, level, low, high, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: x(:)
    real(c_double), intent(in) :: level
    real(c_float), intent(out), contiguous :: low(:), high(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(low), stat, errmsg, name="low")) return
    if (misshapen("high", shape(high), shape(low), stat, errmsg)) return
    call finish(c_interval_f32(self%model, x, one, level, low, high), stat, errmsg)
  end subroutine

  recursive subroutine interval_rows_f32(self, x, level, low, high, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: x(:, :)
    real(c_double), intent(in) :: level
    real(c_float), intent(out), contiguous :: low(:, :), high(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (unsuited(self, shape(x), shape(low), stat, errmsg, name="low")) return
    if (misshapen("high", shape(high), shape(low), stat, errmsg)) return
    call finish(c_interval_f32(self%model, x, size(x, 2, c_int64_t), level, low, high), &
                stat, errmsg)
  end subroutine

  ! Whether one row is near those that were fitted. It is false after a failure.
  recursive logical function in_support_row(self, x, stat, errmsg) result(is_near)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: inside(1), status
    is_near = .false.
    if (unsuited(self, shape(x), [self%output_count()], stat, errmsg)) return
    status = c_in_support(self%model, x, one, inside)
    call finish(status, stat, errmsg)
    if (status == UAT_OK) is_near = inside(1) == 1
  end function

  recursive logical function in_support_row_f32(self, x, stat, errmsg) result(is_near)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: x(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: inside(1), status
    is_near = .false.
    if (unsuited(self, shape(x), [self%output_count()], stat, errmsg)) return
    status = c_in_support_f32(self%model, x, one, inside)
    call finish(status, stat, errmsg)
    if (status == UAT_OK) is_near = inside(1) == 1
  end function

  ! ---- Training ----

  recursive subroutine grad_rows(self, x, y, loss, gradient, options, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(in), contiguous :: x(:, :), y(:, :)
    real(c_double), intent(out) :: loss
    real(c_double), intent(out), contiguous :: gradient(:)
    type(uat_options), intent(in), optional :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_options) :: settings
    integer(c_int32_t) :: status
    if (unsuited(self, shape(x), shape(y), stat, errmsg)) return
    if (miscounted(self, "gradient", gradient, stat, errmsg)) return
    status = settings%prepare(options)
    if (status == UAT_OK) then
      status = c_grad(self%model, x, y, size(x, 2, c_int64_t), settings%handle, loss, gradient)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  recursive subroutine grad_rows_f32(self, x, y, loss, gradient, options, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_float), intent(in), contiguous :: x(:, :), y(:, :)
    real(c_double), intent(out) :: loss
    real(c_double), intent(out), contiguous :: gradient(:)
    type(uat_options), intent(in), optional :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_options) :: settings
    integer(c_int32_t) :: status
    if (unsuited(self, shape(x), shape(y), stat, errmsg)) return
    if (miscounted(self, "gradient", gradient, stat, errmsg)) return
    status = settings%prepare(options)
    if (status == UAT_OK) then
      status = c_grad_f32(self%model, x, y, size(x, 2, c_int64_t), settings%handle, loss, gradient)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  recursive subroutine sgd_step(self, gradient, learning_rate, momentum, velocity, stat, errmsg)
    class(uat_network), intent(inout) :: self
    real(c_double), intent(in), contiguous :: gradient(:)
    real(c_double), intent(in) :: learning_rate
    real(c_double), intent(in), optional :: momentum
    real(c_double), intent(inout), contiguous, target, optional :: velocity(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(c_double) :: decay
    type(c_ptr) :: state
    if (miscounted(self, "gradient", gradient, stat, errmsg)) return
    decay = 0
    if (present(momentum)) decay = momentum
    state = c_null_ptr
    if (present(velocity)) then
      if (miscounted(self, "velocity", velocity, stat, errmsg)) return
      state = c_loc(velocity(1))
    end if
    call finish(c_sgd_step(self%model, gradient, learning_rate, decay, state), stat, errmsg)
  end subroutine

  recursive subroutine get_parameters(self, parameters, stat, errmsg)
    class(uat_network), intent(in) :: self
    real(c_double), intent(out), contiguous :: parameters(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (miscounted(self, "parameters", parameters, stat, errmsg)) return
    call finish(c_get_parameters(self%model, parameters), stat, errmsg)
  end subroutine

  recursive subroutine set_parameters(self, parameters, stat, errmsg)
    class(uat_network), intent(inout) :: self
    real(c_double), intent(in), contiguous :: parameters(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (miscounted(self, "parameters", parameters, stat, errmsg)) return
    call finish(c_set_parameters(self%model, parameters), stat, errmsg)
  end subroutine

  ! ---- Categories. Inputs count from 1. An index is a value of x, and counts from 0. ----

  ! 0 unless the input is a category.
  recursive pure integer function category_count(self, input)
    class(uat_network), intent(in) :: self
    integer, intent(in) :: input
    category_count = max(0, int(c_category_count(self%model, input - one)))
  end function

  recursive subroutine category_label(self, input, index, label, stat, errmsg)
    class(uat_network), intent(in) :: self
    integer, intent(in) :: input, index
    character(:), intent(out), allocatable :: label
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(kind=c_char), allocatable, target :: buffer(:)
    integer(c_int64_t) :: at, length, copied
    integer(c_int32_t) :: status
    if (empty(self, stat, errmsg)) return
    if (no_such_input(input, self%input_count(), stat, errmsg)) return
    at = index
    status = c_category_label(self%model, input - one, at, c_null_ptr, zero, length)
    if (status == UAT_OK) then
      allocate (buffer(length + 1))
      status = c_category_label(self%model, input - one, at, c_loc(buffer), length + 1, copied)
      if (status == UAT_OK) label = from_c(c_loc(buffer))
    end if
    call finish(status, stat, errmsg)
  end subroutine

  ! -1 after a failure, which no call takes for a label.
  recursive integer function category_index(self, input, label, stat, errmsg)
    class(uat_network), intent(in) :: self
    integer, intent(in) :: input
    character(*), intent(in) :: label
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int64_t) :: found
    integer(c_int32_t) :: status
    category_index = -1
    if (empty(self, stat, errmsg)) return
    if (no_such_input(input, self%input_count(), stat, errmsg)) return
    status = c_category_index(self%model, input - one, to_c(label), found)
    if (status == UAT_OK) category_index = int(found)
    call finish(status, stat, errmsg)
  end function

  ! ---- The report ----

  recursive subroutine report_int32(self, name, value, stat, errmsg)
    class(uat_network), intent(in) :: self
    character(*), intent(in) :: name
    integer(c_int32_t), intent(out) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int64_t) :: whole
    whole = 0
    call finish(c_report_int(self%model, to_c(name), whole), stat, errmsg)
    if (abs(whole) > huge(value)) then
      call fail(UAT_LIMIT_EXCEEDED, "the report's " // trim(name) // " needs an int64", &
                stat, errmsg)
    else
      value = int(whole, c_int32_t)
    end if
  end subroutine

  recursive subroutine report_int64(self, name, value, stat, errmsg)
    class(uat_network), intent(in) :: self
    character(*), intent(in) :: name
    integer(c_int64_t), intent(out) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_report_int(self%model, to_c(name), value), stat, errmsg)
  end subroutine

  recursive subroutine report_double(self, name, value, stat, errmsg)
    class(uat_network), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(out) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_report_double(self%model, to_c(name), value), stat, errmsg)
  end subroutine

  recursive subroutine report_doubles(self, name, value, stat, errmsg)
    class(uat_network), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(out), allocatable, target :: value(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int64_t) :: count, copied
    integer(c_int32_t) :: status
    status = c_report_doubles(self%model, to_c(name), c_null_ptr, zero, count)
    if (status == UAT_OK) then
      allocate (value(count))
      if (count > 0) status = c_report_doubles(self%model, to_c(name), c_loc(value), count, copied)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  recursive subroutine report_string(self, name, value, stat, errmsg)
    class(uat_network), intent(in) :: self
    character(*), intent(in) :: name
    character(:), intent(out), allocatable :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(kind=c_char), allocatable, target :: buffer(:)
    integer(c_int64_t) :: length, copied
    integer(c_int32_t) :: status
    status = c_report_string(self%model, to_c(name), c_null_ptr, zero, length)
    if (status == UAT_OK) then
      allocate (buffer(length + 1))
      status = c_report_string(self%model, to_c(name), c_loc(buffer), length + 1, copied)
      value = from_c(c_loc(buffer))
    end if
    call finish(status, stat, errmsg)
  end subroutine

  ! The whole report, or "null" if there is none.
  recursive subroutine report_json(self, json, stat, errmsg)
    class(uat_network), intent(in) :: self
    character(:), intent(out), allocatable :: json
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(kind=c_char), allocatable, target :: buffer(:)
    integer(c_int64_t) :: length, copied
    integer(c_int32_t) :: status
    status = c_report_json(self%model, c_null_ptr, zero, length)
    if (status == UAT_OK) then
      allocate (buffer(length + 1))
      status = c_report_json(self%model, c_loc(buffer), length + 1, copied)
      if (status == UAT_OK) json = from_c(c_loc(buffer))
    end if
    call finish(status, stat, errmsg)
  end subroutine
end module
