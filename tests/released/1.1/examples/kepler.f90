! Replaces the iteration that solves Kepler's equation, M = E - e sin E, by a network.
program kepler
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use uat
  implicit none
  real(dp), parameter :: eccentricity = 0.3_dp
  type(uat_network) :: net
  type(uat_options) :: options
  real(dp) :: anomaly(1), slope(1, 1), error

  call options%set("tolerance", 1e-5_dp)
  call uat_approximate(net, solve, lower=[0.0_dp], upper=[3.0_dp], outputs=1, options=options)
  call net%report("max_error", error)
  print "(i0, a, es8.1)", net%parameter_count(), " parameters, largest error", error

  call net%jacobian([1.0_dp], anomaly, slope)
  print "(2(a, f7.5))", "at M = 1, E = ", anomaly(1), " and dE/dM = ", slope(1, 1)
  if (abs(anomaly(1) - eccentricity * sin(anomaly(1)) - 1) > 2e-5_dp) error stop

contains

  subroutine solve(x, y, cancel)
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: y(:, :)
    logical, intent(inout) :: cancel
    integer :: step
    y = x
    do step = 1, 40
      y = x + eccentricity * sin(y)
    end do
    cancel = .false.
  end subroutine
end program
