! Part of network.f90: a category's labels. Inputs count from 1. An index is a value of x, and
! counts from 0.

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
