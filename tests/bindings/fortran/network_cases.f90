! Owning, evaluating, training and solving a network.
module network_cases
  use checks
  implicit none

contains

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
    call check(net%region(real(x(:, 2), sp)) == -7, "the same in float")
    call check(.not. net%in_domain(x(:, 2)), "a negative label is outside")
    call check(net%in_domain(real(x(:, 1), sp)), "any other is inside")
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
end module
