! Approximating functions.
module approximation_cases
  use checks
  implicit none

contains

  subroutine approximating()
    type(uat_network) :: net
    type(uat_options) :: options
    real(dp) :: y(2), jacobian(1, 2)
    call options%set("tolerance", [1e-3_dp, 1e-3_dp])
    calls = -huge(calls)
    call uat_approximate(net, circle, [0.0_dp], [1.0_dp], 2, options, jacobians=tangent)
    call net%jacobian([0.5_dp], y, jacobian)
    call check(all(abs(y - [sin(0.5_dp), cos(0.5_dp)]) < 1e-3_dp), "values")
    call check(all(abs(jacobian(1, :) - [y(2), -y(1)]) < 2e-2_dp), "slopes")

    call net%destroy()
    call options%set("tolerance", 1e-12_dp)
    call options%set("max_parameters", 12)
    call uat_approximate(net, circle, [0.0_dp], [3.0_dp], 2, options, stat=stat, errmsg=errmsg)
    call check(stat == UAT_TOLERANCE_NOT_MET .and. net%output_count() == 2, "a miss")

    call net%destroy()
    calls = 0
    call uat_approximate(net, circle, [0.0_dp], [3.0_dp], 2, options, stat=stat, errmsg=errmsg)
    call check(stat == UAT_CANCELLED .and. calls == 2 .and. net%output_count() == 2, "a cancel")
  end subroutine

  subroutine approximating_a_shape_and_slopes()
    type(uat_network) :: net
    type(uat_options) :: options
    character(:), allocatable :: json
    real(dp) :: y(1), slope(1, 1), error
    call options%set("tolerance", 1e-2_dp)
    call options%set("slope_tolerance", 1e-4_dp)
    call uat_approximate(net, square_above_one, [2.0_dp], [3.0_dp], 1, options)
    call net%jacobian([2.0_dp], y, slope)
    call net%report("max_slope_error", error)
    call check(abs(slope(1, 1) - 4) <= 1e-4_dp .and. error <= 1e-4_dp, "slope_tolerance")
    call options%set("slope_tolerance", 0)
    call options%set("convex", .true.)
    call uat_approximate(net, square_above_one, [2.0_dp], [3.0_dp], 1, options)
    call net%report_json(json)
    call check(index(json, '"convex":[0]') > 0, "the report records the guarantee")
  end subroutine

  subroutine approximating_in_regions()
    type(uat_network) :: net, next, nothing
    type(uat_options) :: options
    real(dp), parameter :: lower(2) = 0, upper(2) = 1
    real(dp) :: x(2, 3), y(1, 3), exact(1, 3)
    character(:), allocatable :: text
    integer :: labels(3), row
    logical :: cancel
    x = reshape([0.2_dp, 0.6_dp, 0.6_dp, 0.4_dp, 0.3_dp, 0.9_dp], [2, 3])
    cancel = .false.
    call stepped(x, exact, cancel)
    call options%set("tolerance", 1e-3_dp)
    call options%set("border_distance", 1e-3_dp)
    calls = -huge(calls)
    call uat_approximate(net, stepped, lower, upper, 1, options, regions=phases)
    call net%apply(x, y)
    do row = 1, 3
      labels(row) = net%region(x(:, row))
    end do
    call check(all(labels == [3, 5, -1]) .and. net%piece_count() >= 2, "the regions")
    call check(all(abs(y(1, :2) - exact(1, :2)) < 1e-3_dp), "values in each")

    call uat_approximate(next, stepped, lower, upper, 1, options, regions=phases, start=net)
    call next%apply(x, exact)
    call check(all(abs(y(1, :2) - exact(1, :2)) <= 0), "a start that meets the goal comes back")
    call uat_approximate(next, stepped, lower, upper, 1, options, start=nothing, stat=stat, &
                         errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "empty")
    call uat_approximate(next, circle, lower, upper, 2, options, start=net, stat=stat, &
                         errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "the start has 2 inputs and 1 outputs")

    calls = 0
    call uat_approximate(next, stepped, lower, upper, 1, options, regions=phases, stat=stat)
    call check(stat == UAT_CANCELLED .and. calls == 1, "the regions cancel")
    call next%report("warnings", text)
    call check(index(text, "ended before its check") > 0, "and the report warns of that")

    call options%set("form", "plain")
    call uat_approximate(next, stepped, lower, upper, 1, options, regions=phases, stat=stat, &
                         errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "regions")
  end subroutine

  subroutine skipping_invalid_points()
    type(uat_network) :: net
    type(uat_options) :: options
    real(dp) :: y(1)
    call options%set("tolerance", 1e-3_dp)
    call options%set("form", "any")
    call options%set("invalid", "skip")
    call uat_approximate(net, square_above_one, [0.0_dp], [3.0_dp], 1, options)
    call net%apply([2.0_dp], y)
    call check(net%in_domain([1.001_dp]) .and. abs(y(1) - 4) < 1e-3_dp, "valid points")
    call check(.not. net%in_domain([0.999_dp]), "invalid points")
  end subroutine

  subroutine phases(x, labels, cancel)
    real(dp), intent(in) :: x(:, :)
    integer(c_int32_t), intent(out) :: labels(:)
    logical, intent(inout) :: cancel
    labels = merge(3, 5, x(1, :) + x(2, :) / 2 < 0.7_dp)
    where (x(2, :) > 0.8_dp) labels = -1
    calls = calls + 1
    cancel = calls > 0
  end subroutine

  subroutine stepped(x, y, cancel)
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: y(:, :)
    logical, intent(inout) :: cancel
    call check(.not. cancel, "cancel comes in false")
    y(1, :) = x(1, :) * x(2, :) + merge(3, 5, x(1, :) + x(2, :) / 2 < 0.7_dp)
  end subroutine

  subroutine square_above_one(x, y, cancel)
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: y(:, :)
    logical, intent(inout) :: cancel
    call check(.not. cancel, "cancel comes in false")
    y = merge(x**2, ieee_value(x, ieee_quiet_nan), x > 1)
  end subroutine

  subroutine circle(x, y, cancel)
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: y(:, :)
    logical, intent(inout) :: cancel
    y(1, :) = sin(x(1, :))
    y(2, :) = cos(x(1, :))
    calls = calls + 1
    cancel = calls > 1
  end subroutine

  subroutine tangent(x, jacobians)
    real(dp), intent(in) :: x(:, :)
    real(dp), intent(out) :: jacobians(:, :, :)
    jacobians(1, 1, :) = cos(x(1, :))
    jacobians(1, 2, :) = -sin(x(1, :))
  end subroutine
end module
