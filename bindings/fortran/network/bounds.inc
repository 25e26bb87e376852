! Part of network.f90: proved limits on the slopes.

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
