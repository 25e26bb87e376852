! Part of network.f90: where one row lies.

! Whether one row lies in the box that the network was made for, and has no negative label.
recursive logical function in_domain_row(self, x, stat, errmsg) result(is_inside)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  integer(c_int32_t) :: found(1), status
  is_inside = .false.
  if (bad_inputs(self, shape(x), stat, errmsg)) return
  status = c_in_domain(self%model, x, one, found)
  if (status == UAT_OK) is_inside = found(1) == 1
  call finish(status, stat, errmsg)
end function

recursive logical function in_domain_row_f32(self, x, stat, errmsg) result(is_inside)
  class(uat_network), intent(in) :: self
  real(c_float), intent(in), contiguous :: x(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  integer(c_int32_t) :: found(1), status
  is_inside = .false.
  if (bad_inputs(self, shape(x), stat, errmsg)) return
  status = c_in_domain_f32(self%model, x, one, found)
  if (status == UAT_OK) is_inside = found(1) == 1
  call finish(status, stat, errmsg)
end function

! Whether one row is near those that were fitted. It is false after a failure.
recursive logical function in_support_row(self, x, stat, errmsg) result(is_inside)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  integer(c_int32_t) :: found(1), status
  is_inside = .false.
  if (bad_inputs(self, shape(x), stat, errmsg)) return
  status = c_in_support(self%model, x, one, found)
  if (status == UAT_OK) is_inside = found(1) == 1
  call finish(status, stat, errmsg)
end function

recursive logical function in_support_row_f32(self, x, stat, errmsg) result(is_inside)
  class(uat_network), intent(in) :: self
  real(c_float), intent(in), contiguous :: x(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  integer(c_int32_t) :: found(1), status
  is_inside = .false.
  if (bad_inputs(self, shape(x), stat, errmsg)) return
  status = c_in_support_f32(self%model, x, one, found)
  if (status == UAT_OK) is_inside = found(1) == 1
  call finish(status, stat, errmsg)
end function

! One row's label, which is 0 for a network made without regions, and -1 after a failure.
recursive integer function region_row(self, x, stat, errmsg) result(label)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  integer(c_int32_t) :: found(1), status
  label = -1
  if (bad_inputs(self, shape(x), stat, errmsg)) return
  status = c_region(self%model, x, one, found)
  if (status == UAT_OK) label = found(1)
  call finish(status, stat, errmsg)
end function

recursive integer function region_row_f32(self, x, stat, errmsg) result(label)
  class(uat_network), intent(in) :: self
  real(c_float), intent(in), contiguous :: x(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  integer(c_int32_t) :: found(1), status
  label = -1
  if (bad_inputs(self, shape(x), stat, errmsg)) return
  status = c_region_f32(self%model, x, one, found)
  if (status == UAT_OK) label = found(1)
  call finish(status, stat, errmsg)
end function
