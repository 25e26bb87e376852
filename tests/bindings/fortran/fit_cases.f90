! Fitting tables.
module fit_cases
  use checks
  implicit none

contains

  subroutine fitting()
    type(uat_network) :: net, next
    type(uat_options) :: options, more
    real(dp) :: table(3, 40), slopes(2, 1, 40), weights(40), y(1), error
    real(dp), allocatable :: hidden(:)
    character(:), allocatable :: text
    integer(int64) :: rows
    integer :: i
    table(1, :) = [(sin(1.0_dp * i), i=1, 40)]
    table(2, :) = [(cos(2.3_dp * i), i=1, 40)]
    table(3, :) = table(1, :) * table(2, :)
    slopes(:, 1, :) = table(2:1:-1, :)
    weights = 1
    weights(1) = 0
    call more%set("optimizer", "lm")
    call more%set("iterations", 60)
    options = more
    call options%set("hidden", [6])
    call options%set("seed", 2_int64**40)
    call options%set("standardize", .true.)
    call uat_fit(net, table(:2, :), table(3:, :), options, weights=weights, jacobians=slopes, &
                 validation_x=table(:2, :9), validation_y=table(3:, :9))
    call net%apply(point, y)
    call check(abs(y(1) - product(point)) < 1e-2_dp, "the fit is close")
    call check(net%in_domain(point), "inside")
    call check(.not. net%in_domain(9 * point), "outside")
    call net%report("rows", rows)
    call net%report("hidden", hidden)
    call net%report("optimizer", text)
    call check(rows == 39 .and. all(nint(hidden) == [6]) .and. text == "lm", "the report")
    call net%report("rows", i)
    call check(i == 39, "a default integer")
    call net%report("seed", i, stat, errmsg)
    call check_failure(UAT_LIMIT_EXCEEDED, "seed needs an int64")
    call net%report_json(text)
    call check(index(text, "validation_rows") > 0 .and. text(len(text):) == "}", "its JSON")

    call uat_fit(next, real(table(:2, :), sp), real(table(3:, :), sp), more, start=net)
    call next%report("training_rmse", error)
    call check(error < 1e-2_dp .and. next%parameter_count() == net%parameter_count(), "continuing")

    call next%destroy()
    call uat_fit(next, table(:2, :), table(3:, :), options, progress=give_up, stat=stat)
    call check(stat == UAT_CANCELLED .and. next%input_count() == 2, "a cancel gives a network")

    call uat_fit(next, table(:2, :), table(3:, :), options, stat=stat, errmsg=errmsg, &
                 ranks=uat_ranks(rank=2, ranks=2, sum=c_funloc(broken_sum)))
    call check_failure(UAT_INVALID_ARGUMENT, "rank")

    call options%set("folds", 4)
    call uat_fit(next, table(:2, :), table(3:, :), options, groups=[(mod(i, 3), i=1, 40)], &
                 stat=stat, errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "3 groups")
    ! Some of these would be equal in single precision.
    call uat_fit(next, real(table(:2, :), sp), real(table(3:, :), sp), options, &
                 groups=[(2**24 + mod(i, 4), i=1, 40)])
    call next%report("folds", i)
    call check(i == 4, "a fold for each group")

    calls = 0
    call uat_fit(next, table(:2, :), table(3:, :), jacobians=slopes(:1, :, :), stat=stat, &
                 errmsg=errmsg, ranks=uat_ranks(rank=0, ranks=2, sum=c_funloc(broken_sum)))
    call check_failure(UAT_INVALID_ARGUMENT, "jacobians has shape (1, 1, 40)")
    call check(calls > 0, "a rank with a fault still meets the others")
  end subroutine

  ! x holds a fluid, a length that may be missing, and a heading.
  subroutine fitting_a_mixed_table()
    type(uat_network) :: net
    type(uat_options) :: options
    type(uat_categories) :: categories
    character(:), allocatable :: label
    real(dp) :: x(3, 90), y(1, 90), nan, first(1), turned(1)
    integer :: row
    nan = ieee_value(nan, ieee_quiet_nan)
    do row = 1, 90
      x(:, row) = [real(mod(row, 3), dp), merge(nan, sin(1.0_dp * row), mod(row, 5) == 0), &
                   37.0_dp * row]
      y(1, row) = merge(2, 0, mod(row, 3) == 1) + merge(3.0_dp, x(2, row), mod(row, 5) == 0) + &
                  cos(x(3, row) * acos(-1.0_dp) / 180)
    end do
    y(1, 7) = nan
    call options%set("optimizer", "lm")
    call options%set("hidden", [3])
    call options%set("iterations", 60)
    call options%set("missing", [.false., .true., .false.])
    call options%set("missing_targets", .true.)
    call options%set("periodic", [0, 0, 360])
    call categories%set(1, ["replaced"])
    call categories%set(1, [character(9) :: "air", "sea water", "oil"])
    call uat_fit(net, real(x, sp), real(y, sp), options, categories=categories)
    call check(net%category_count(1) == 3, "labels in float")
    call uat_fit(net, x, y, options, categories=categories)

    call check(net%category_count(1) == 3 .and. net%category_count(2) == 0, "category_count")
    call net%category_label(1, 2, label)
    call check(label == "oil" .and. len(label) == 3, "category_label")
    call check(net%category_index(1, "sea water  ") == 1, "category_index")
    call net%apply([1.0_dp, nan, 60.0_dp], first)
    call net%apply([1.0_dp, nan, -300.0_dp], turned)
    call check(abs(first(1) - 5.5_dp) < 0.05_dp .and. abs(first(1) - turned(1)) <= 0, "encoded")
    call net%apply([3.0_dp, nan, 60.0_dp], first)
    call check(ieee_is_nan(first(1)), "a bad index")

    call check(net%category_index(1, "tar", stat, errmsg) == -1, "an unseen label")
    call check_failure(UAT_INVALID_DATA, "tar")
    call net%category_label(0, 0, label, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "no input 0")
    call categories%set(4, ["a"])
    call uat_fit(net, x, y, options, categories=categories, stat=stat, errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "no input 4")
  end subroutine

  ! The data fall in the middle, so only the guarantee keeps the model from falling.
  subroutine fitting_with_a_shape()
    type(uat_network) :: net
    type(uat_options) :: options
    real(dp) :: x(2, 60), y(1, 60), slopes(2, 1, 60)
    integer :: row
    x(1, :) = [(row / 10.0_dp, row=1, 60)]
    x(2, :) = [(sin(real(row**2, dp)), row=1, 60)]
    y(1, :) = x(1, :) + 2 * sin(x(1, :)) - x(2, :)
    call options%set("optimizer", "lm")
    call options%set("hidden", [4])
    call options%set("iterations", 30)
    call options%set("increasing", [.true., .false.])
    call options%set("decreasing", [.false., .true.])
    call uat_fit(net, x, y, options)
    call net%jacobian(x, y, slopes)
    call check(all(slopes(1, 1, :) >= 0) .and. maxval(slopes(1, 1, :)) > 1, "increasing")
    call check(all(slopes(2, 1, :) <= 0), "decreasing")
  end subroutine

  ! A line with noise of deviation 0.07, on 0 to 1 and on 4 to 5.
  subroutine error_bars_and_support()
    type(uat_network) :: net
    type(uat_options) :: options
    real(dp) :: x(1, 120), y(1, 120), deviation(1), low(1), high(1), pair(2)
    real(sp) :: deviation32(1), low32(1), high32(1)
    integer :: row
    x(1, :) = [(row / 120.0_dp + 4 * mod(row, 2), row=1, 120)]
    y(1, :) = x(1, :) + [(0.1_dp * sin(real(row**2, dp)), row=1, 120)]
    call options%set("hidden", [2])
    call options%set("effort", 0.02_dp)
    call uat_fit(net, x, y, options)
    call net%std([4.5_dp], deviation)
    call net%std([4.5_sp], deviation32)
    call check(all(abs([deviation, real(deviation32, dp)] - 0.07_dp) < 0.03_dp), "std")
    call net%interval([4.5_dp], 0.9_dp, low, high)
    call net%interval([4.5_sp], 0.9_dp, low32, high32)
    call check(all(abs([low, high] - [4.4_dp, 4.6_dp]) < 0.05_dp), "interval")
    call check(all(abs([low32, high32] - [low, high]) < 1e-4_dp), "interval in float")
    call check(net%in_support([4.5_dp]), "near the data")
    call check(.not. net%in_support([2.5_sp]), "between the data")

    call net%interval([4.5_dp], 90.0_dp, low, high, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "level is 90")
    call net%interval([4.5_dp], 0.9_dp, low, pair, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "high has shape (2)")
    call net%std([4.5_dp], pair, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "deviations has shape (2)")
    call net%create([1, 2, 1])
    call net%std([4.5_dp], deviation, stat, errmsg)
    call check_failure(UAT_UNSUPPORTED, "no error bars")
    call check(.not. net%in_support([4.5_dp], stat, errmsg), "false after a failure")
    call check_failure(UAT_UNSUPPORTED, "support")
  end subroutine

  subroutine give_up(stage, fraction, seconds, error, cancel)
    character(*), intent(in) :: stage
    real(dp), intent(in) :: fraction, seconds, error
    logical, intent(inout) :: cancel
    call check(len(stage) > 0 .and. fraction <= 1 .and. seconds >= 0, "progress")
    cancel = .not. error < 0
  end subroutine

  integer(c_int32_t) function broken_sum(user, values, count) bind(c)
    type(c_ptr), value :: user, values
    integer(c_int64_t), value :: count
    calls = calls + 1
    broken_sum = merge(1, 2, c_associated(user, values) .or. count > 0)
  end function
end module
