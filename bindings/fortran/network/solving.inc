! Part of network.f90: the inputs that give a target.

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
  if (bad_system(self, shape(target), shape(x), size(unknowns), stat, errmsg)) return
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
  if (bad_system(self, shape(target), shape(x), size(unknowns), stat, errmsg)) return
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
  if (bad_system(self, shape(target), shape(x), size(unknowns), stat, errmsg)) return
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
  if (bad_system(self, shape(target), shape(x), size(unknowns), stat, errmsg)) return
  if (size(x) == 0) return
  allocate (flags(size(solved)))
  call solve_in_place(self, c_loc(x), unknowns, flags, outputs, tolerance, stat, errmsg, &
                      floats=target)
  solved = flags == 1
end subroutine

! Fails, and is true, unless the shapes of the target and of x suit so many unknowns.
recursive logical function bad_system(self, target, x, count, stat, errmsg)
  class(uat_network), intent(in) :: self
  integer, intent(in) :: target(:), x(:), count
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  bad_system = bad_inputs(self, x, stat, errmsg)
  if (.not. bad_system) bad_system = bad_rows("target", target, count, x, stat, errmsg)
end function

! What the four forms of solve share. The target is given as either doubles or floats, and x points
! to an array of the same kind.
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
