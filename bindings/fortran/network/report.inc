! Part of network.f90: reading the report.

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
