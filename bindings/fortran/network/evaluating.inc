! Part of network.f90: values and Jacobians.

recursive subroutine apply_row(self, x, y, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:)
  real(c_double), intent(out), contiguous :: y(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "y", shape(y), stat, errmsg)) return
  call finish(c_apply(self%model, x, one, y), stat, errmsg)
end subroutine

recursive subroutine apply_rows(self, x, y, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:, :)
  real(c_double), intent(out), contiguous :: y(:, :)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "y", shape(y), stat, errmsg)) return
  call finish(c_apply(self%model, x, size(x, 2, c_int64_t), y), stat, errmsg)
end subroutine

recursive subroutine apply_row_f32(self, x, y, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_float), intent(in), contiguous :: x(:)
  real(c_float), intent(out), contiguous :: y(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "y", shape(y), stat, errmsg)) return
  call finish(c_apply_f32(self%model, x, one, y), stat, errmsg)
end subroutine

recursive subroutine apply_rows_f32(self, x, y, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_float), intent(in), contiguous :: x(:, :)
  real(c_float), intent(out), contiguous :: y(:, :)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "y", shape(y), stat, errmsg)) return
  call finish(c_apply_f32(self%model, x, size(x, 2, c_int64_t), y), stat, errmsg)
end subroutine

recursive subroutine jacobian_row(self, x, y, jacobian, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:)
  real(c_double), intent(out), contiguous :: y(:), jacobian(:, :)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "y", shape(y), stat, errmsg)) return
  if (bad_jacobian(shape(x), shape(y), shape(jacobian), stat, errmsg)) return
  call finish(c_jacobian(self%model, x, one, y, jacobian), stat, errmsg)
end subroutine

recursive subroutine jacobian_rows(self, x, y, jacobian, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:, :)
  real(c_double), intent(out), contiguous :: y(:, :), jacobian(:, :, :)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "y", shape(y), stat, errmsg)) return
  if (bad_jacobian(shape(x), shape(y), shape(jacobian), stat, errmsg)) return
  call finish(c_jacobian(self%model, x, size(x, 2, c_int64_t), y, jacobian), stat, errmsg)
end subroutine

recursive subroutine jacobian_row_f32(self, x, y, jacobian, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_float), intent(in), contiguous :: x(:)
  real(c_float), intent(out), contiguous :: y(:), jacobian(:, :)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "y", shape(y), stat, errmsg)) return
  if (bad_jacobian(shape(x), shape(y), shape(jacobian), stat, errmsg)) return
  call finish(c_jacobian_f32(self%model, x, one, y, jacobian), stat, errmsg)
end subroutine

recursive subroutine jacobian_rows_f32(self, x, y, jacobian, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_float), intent(in), contiguous :: x(:, :)
  real(c_float), intent(out), contiguous :: y(:, :), jacobian(:, :, :)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_arrays(self, shape(x), "y", shape(y), stat, errmsg)) return
  if (bad_jacobian(shape(x), shape(y), shape(jacobian), stat, errmsg)) return
  call finish(c_jacobian_f32(self%model, x, size(x, 2, c_int64_t), y, jacobian), stat, errmsg)
end subroutine

! Fails, and is true, unless the Jacobian's shape suits those of x and y.
recursive logical function bad_jacobian(x, y, jacobian, stat, errmsg)
  integer, intent(in) :: x(:), y(:), jacobian(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  integer :: needed(3)
  needed = [x(1), y(1), x(size(x))]
  bad_jacobian = misshapen("jacobian", jacobian, needed(:size(jacobian)), stat, errmsg)
end function
