! module_test PIECES_FILE
! Built with AddressSanitizer, so a leak, a second free or a stale read fails it too.
module cases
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

  logical function gives(net, expected)
    type(uat_network), intent(in) :: net
    real(dp), intent(in) :: expected(1)
    real(dp) :: y(1)
    call net%apply(point, y)
    gives = abs(y(1) - expected(1)) <= 0
  end function

  subroutine ownership()
    type :: holder
      type(uat_network) :: net
    end type
    type(uat_network) :: a, b, nothing, pair(2)
    type(uat_network), allocatable :: many(:), view, moved
    type(holder) :: first, second
    real(dp) :: y(1), zeros(16)
    call a%create([2, 9, 1])
    call a%create([2, 4, 1])
    call a%apply(point, y)
    call a%save("fortran.safetensors   ")
    call a%load("fortran.safetensors")
    call a%load("missing.safetensors", stat, errmsg)
    call check_failure(UAT_FILE_NOT_FOUND, "missing.safetensors")
    call check(gives(a, y), "a failed load keeps the network")

    call b%create([5, 5, 5])
    b = a
    a = a
    zeros = 0
    call b%set_parameters(zeros)
    call check(gives(a, y) .and. gives(b, [0.0_dp]), "assignment copies")
    b = nothing
    call check(b%input_count() == 0, "assigning an empty network empties")

    allocate (many(3))
    many = a
    many(2) = many(1)
    pair = many(2:3)
    deallocate (many)
    call check(gives(pair(1), y), "arrays copy")
    pair = [a, a]
    allocate (view, source=a)
    call check(gives(view, y), "a sourced copy works")
    deallocate (view)
    allocate (view)
    view = a
    call move_alloc(view, moved)

    first%net = a
    call second%net%create([3, 3])
    second = first
    call first%net%destroy()
    call a%destroy()
    call a%destroy()
    call check(gives(second%net, y) .and. gives(pair(2), y) .and. gives(moved, y), "copies last")
  end subroutine

  subroutine refusals()
    type(uat_network) :: net
    type(uat_options) :: options
    real(dp) :: x(2, 7), y(1, 7), jacobian(1, 2, 7), error
    x = 0
    call net%apply(x, y, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "empty")
    call options%set("sed", 1)
    call net%create([2, 4, 1], options, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "seed")
    call net%create([2, 4, 1])
    call net%apply(transpose(x), y, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "x has shape (7, 2), but must have (2, 2)")
    call net%apply(x, y(:, :6), stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "y has shape (1, 6), but must have (1, 7)")
    call net%jacobian(x, y, jacobian, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "must have (2, 1, 7)")
    call net%sgd_step(point, 0.1_dp, stat=stat, errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "gradient has shape (2), but must have (16)")
    call net%report("max_error", error, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "report")
    call uat_fit(net, x, y(:, :6), stat=stat, errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "rows")
    call uat_set_num_threads(-1, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "-1")
    call net%apply(x(:, :0), y(:, :0), stat)
    call check(stat == UAT_OK, "no rows")
  end subroutine

  ! For y = w x at w = 3, x = 2 and a target of 1.
  subroutine gradient_and_step()
    type(uat_network) :: net
    type(uat_options) :: options
    real(dp) :: x(1, 1), y(1, 1), loss, gradient(1), velocity(1), w(1)
    x = 2
    y = 1
    call net%create([1, 1])
    call net%set_parameters([3.0_dp])
    call options%set("loss", "huber")
    call options%set("loss", "mae")
    call net%grad(real(x, sp), real(y, sp), loss, gradient, options)
    call check(abs(loss - 5) + abs(gradient(1) - 2) < 1e-6_dp, "absolute loss in float")
    call net%grad(x, y, loss, gradient)
    call check(abs(loss - 25) + abs(gradient(1) - 20) < 1e-12_dp, "squared loss")
    velocity = 10
    call net%sgd_step(gradient, 0.1_dp, 0.5_dp, velocity)
    call net%sgd_step(gradient, 0.01_dp)
    call net%get_parameters(w)
    call check(abs(velocity(1) - 25) + abs(w(1) - 0.3_dp) < 1e-12_dp, "steps")
  end subroutine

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

  ! A line with noise of deviation 0.07, on 0 to 1 and on 4 to 5.
  subroutine solving_and_slopes()
    type(uat_network) :: net
    type(uat_options) :: options
    real(dp) :: x(2), y(3), rows(2, 2), low(2, 3), high(2, 3), gap(2, 3), slopes(2, 3)
    real(sp) :: x32(2), rows32(2, 1)
    logical :: solved, flags(2)
    call net%create([2, 5, 3])
    call net%jacobian(point, y, slopes)
    x = [point(1), 0.0_dp]
    call net%solve(y(3:3), x, [2], solved, outputs=[3])
    call check(solved .and. all(abs(x - point) < 1e-9_dp), "one unknown")
    x32 = [real(point(1), sp), 0.0_sp]
    call net%solve(real(y(3:3), sp), x32, [2], solved, outputs=[3], tolerance=[1e-7_dp])
    call check(solved .and. all(abs(x32 - point) < 1e-3_dp), "one unknown in float")
    rows32 = 0
    call net%solve(reshape([1e9_sp], [1, 1]), rows32, [1], flags(:1), outputs=[1])
    call check(.not. flags(1), "out of reach in float")
    rows = 0
    call net%solve(reshape([y(2), y(1), 1e9_dp, 0.0_dp], [2, 2]), rows, [1, 2], flags, [2, 1])
    call check(flags(1) .and. .not. flags(2) .and. all(abs(rows(:, 1) - point) < 1e-9_dp), "rows")
    call net%solve(y(:1), x, [3], solved, stat=stat, errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "there is no input 3")
    call net%solve(y(:1), x, [1], solved, stat=stat, errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "choose as many outputs")
    call net%solve(y, x, [1], solved, stat=stat, errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "target has shape (3)")

    call options%set("max_boxes", 50)
    call net%jacobian_bounds(point - 0.1_dp, point + 0.1_dp, low, high, gap, options)
    call check(all(low < slopes .and. slopes < high .and. gap < high - low), "slopes' limits")
    call net%jacobian_bounds(point, point, low, rows, stat=stat, errmsg=errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "high has shape (2, 2)")
  end subroutine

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

  ! tests/python/piece_models.py draws the file's tree.
  subroutine saved_pieces()
    type(uat_network) :: net, again
    character(4096) :: path
    real(dp) :: x(3, 2), y(2, 2), same(2, 2), jacobian(3, 2, 2), loss
    real(dp), allocatable :: parameters(:)
    integer :: label
    x = reshape([0.7_dp, 0.9_dp, 1.35_dp, 0.7_dp, 0.9_dp, 1.36_dp], [3, 2])
    call check(net%piece_count() == 0, "an empty network has no pieces")
    call get_command_argument(1, path)
    call net%load(path)
    call net%save("fortran-pieces.safetensors")
    call again%load("fortran-pieces.safetensors")
    net = again
    call check(net%piece_count() == 3, "three pieces")
    call check(net%region(x(:, 1)) == 4, "one side of the border")
    call check(net%region(x(:, 2)) == -7, "its other side")
    call check(.not. net%in_domain(x(:, 2)), "a negative label is outside")
    call net%jacobian(x, y, jacobian)
    call again%apply(x, same)
    call check(all(abs(y(:, 1) - same(:, 1)) < 1e-14_dp), "the copy agrees")
    call check(all(ieee_is_nan(y(:, 2))) .and. all(ieee_is_nan(jacobian(:, :, 2))), "NaN outside")

    label = net%region(point, stat, errmsg)
    call check_failure(UAT_INVALID_ARGUMENT, "x has shape (2), but must have (3)")
    call check(label == -1, "a failure gives no region")
    allocate (parameters(net%parameter_count()))
    call net%get_parameters(parameters, stat, errmsg)
    call check_failure(UAT_UNSUPPORTED, "pieces")
    call net%grad(x(:, :1), y(:, :1), loss, parameters, stat=stat, errmsg=errmsg)
    call check_failure(UAT_UNSUPPORTED, "pieces")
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

program module_test
  use cases
  errmsg = ""
  call ownership()
  call refusals()
  call gradient_and_step()
  call fitting()
  call fitting_a_mixed_table()
  call solving_and_slopes()
  call error_bars_and_support()
  call approximating()
  call saved_pieces()
  call approximating_in_regions()
  call skipping_invalid_points()
end program
