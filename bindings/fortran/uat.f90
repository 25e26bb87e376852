! All that a program may use. docs/fortran.md is the manual.
!
! Threads and callbacks enter the procedures of these modules again, so each is declared recursive.
! That keeps its variables on the stack, where some compilers would otherwise make them static.
module uat
  use uat_approximating, only: uat_approximate, uat_function_callback, uat_jacobians_callback, &
                               uat_regions_callback
  use uat_category_lists, only: uat_categories
  use uat_fitting, only: uat_fit, uat_ranks
  use uat_networks, only: uat_network
  use uat_settings, only: uat_options, uat_progress_callback
  use uat_status_codes
  implicit none

contains

  ! How many threads one call may use. 0 restores the default.
  recursive subroutine uat_set_num_threads(threads, stat, errmsg)
    use uat_declarations, only: c_int64_t, c_set_num_threads
    use uat_errors, only: finish
    integer, intent(in) :: threads
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_set_num_threads(int(threads, c_int64_t)), stat, errmsg)
  end subroutine
end module
