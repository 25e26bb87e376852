! Failures go to stat and errmsg, or stop the program, as those of ALLOCATE do.
module uat_errors
  use, intrinsic :: iso_fortran_env, only: error_unit
  use uat_declarations
  use uat_status_codes
  use uat_text
  implicit none
  private
  public :: finish, fail, misshapen, no_such_input

contains

  ! Passes on the status of a call to the library.
  recursive subroutine finish(status, stat, errmsg)
    integer(c_int32_t), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(stat)) stat = status
    if (status == UAT_CANCELLED) then
      ! The caller asked for this, so it is no reason to stop.
      if (present(errmsg)) errmsg = "a callback cancelled the work"
    else if (status /= UAT_OK) then
      call fail(status, from_c(c_last_error()), stat, errmsg)
    end if
  end subroutine

  recursive subroutine fail(status, message, stat, errmsg)
    integer, intent(in) :: status
    character(*), intent(in) :: message
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(errmsg)) errmsg = message
    if (present(stat)) then
      stat = status
    else
      write (error_unit, "(a)") message
      flush (error_unit)
      error stop 1
    end if
  end subroutine

  ! Fails, and is true, unless an array has the shape that is needed.
  recursive logical function misshapen(name, actual, needed, stat, errmsg)
    character(*), intent(in) :: name
    integer, intent(in) :: actual(:), needed(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(*), parameter :: list = '(*(i0, :, ", "))'
    character(64) :: has, needs
    misshapen = any(actual /= needed)
    if (present(stat)) stat = UAT_OK
    if (.not. misshapen) return
    write (has, list) actual
    write (needs, list) needed
    call fail(UAT_INVALID_ARGUMENT, &
              name // " has shape (" // trim(has) // "), but must have (" // trim(needs) // ")", &
              stat, errmsg)
  end function

  ! Fails, and is true, unless this is one of so many inputs.
  recursive logical function no_such_input(input, inputs, stat, errmsg)
    integer, intent(in) :: input, inputs
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(80) :: message
    no_such_input = input < 1 .or. input > inputs
    if (present(stat)) stat = UAT_OK
    if (.not. no_such_input) return
    write (message, '("there is no input ", i0, "; they count from 1 to ", i0)') input, inputs
    call fail(UAT_INVALID_ARGUMENT, trim(message), stat, errmsg)
  end function
end module
