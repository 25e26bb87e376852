! Part of network.f90: standard deviations and intervals.

recursive subroutine std_row(self, x, deviations, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:)
  real(c_double), intent(out), contiguous :: deviations(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "deviations", shape(deviations), stat, errmsg)) return
  call finish(c_std(self%model, x, one, deviations), stat, errmsg)
end subroutine

recursive subroutine std_rows(self, x, deviations, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:, :)
  real(c_double), intent(out), contiguous :: deviations(:, :)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "deviations", shape(deviations), stat, errmsg)) return
  call finish(c_std(self%model, x, size(x, 2, c_int64_t), deviations), stat, errmsg)
end subroutine

recursive subroutine std_row_f32(self, x, deviations, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_float), intent(in), contiguous :: x(:)
  real(c_float), intent(out), contiguous :: deviations(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "deviations", shape(deviations), stat, errmsg)) return
  call finish(c_std_f32(self%model, x, one, deviations), stat, errmsg)
end subroutine

recursive subroutine std_rows_f32(self, x, deviations, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_float), intent(in), contiguous :: x(:, :)
  real(c_float), intent(out), contiguous :: deviations(:, :)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "deviations", shape(deviations), stat, errmsg)) return
  call finish(c_std_f32(self%model, x, size(x, 2, c_int64_t), deviations), stat, errmsg)
end subroutine

recursive subroutine interval_row(self, x, level, low, high, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:)
  real(c_double), intent(in) :: level
  real(c_double), intent(out), contiguous :: low(:), high(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "low", shape(low), stat, errmsg)) return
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
  if (bad_arrays(self, shape(x), "low", shape(low), stat, errmsg)) return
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
  if (bad_arrays(self, shape(x), "low", shape(low), stat, errmsg)) return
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
  if (bad_arrays(self, shape(x), "low", shape(low), stat, errmsg)) return
  if (misshapen("high", shape(high), shape(low), stat, errmsg)) return
  call finish(c_interval_f32(self%model, x, size(x, 2, c_int64_t), level, low, high), &
              stat, errmsg)
end subroutine
