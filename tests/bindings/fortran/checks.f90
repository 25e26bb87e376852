! What the cases of module_test.f90 share.
module checks
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: dp => real64, sp => real32, int64
  use uat
  implicit none
  real(dp), parameter :: point(2) = [0.3_dp, -0.7_dp]
  integer :: stat, calls
  character(400) :: errmsg

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print *, "failed: ", what, "; last message: ", trim(errmsg)
    error stop 1
  end subroutine

  subroutine check_failure(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    call check(stat == status .and. index(errmsg, words) > 0, words)
  end subroutine
end module
