! Each rank samples its own strip of a surface, and together they fit one network to all of it.
!
!   mpifort -I$PREFIX/include/uat/fortran $PREFIX/include/uat/fortran/uat_mpi.f90 fit.f90 \
!     -L$PREFIX/lib -luat_fortran -luat && mpirun -n 3 ./a.out
program fit_surface
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08
  use uat
  use uat_mpi
  implicit none
  integer, parameter :: side = 24
  real(real64), allocatable :: x(:, :), y(:, :)
  real(real64) :: rmse, value(1)
  integer :: rank, ranks, first, last, i, j

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)

  first = side * rank / ranks
  last = side * (rank + 1) / ranks - 1
  x = reshape([((i, j, j=0, side - 1), i=first, last)], [2, side * (last - first + 1)]) &
      / (side - 1.0_real64)
  y = surface(x(1:1, :), x(2:2, :))

  block
    type(uat_options) :: options
    type(uat_network) :: net
    call options%set("optimizer", "lm")
    call options%set("hidden", [10])
    call options%set("iterations", 50)
    call uat_fit(net, x, y, options, ranks=uat_comm(MPI_COMM_WORLD))

    call net%report("training_rmse", rmse)
    call net%apply([0.4_real64, 0.7_real64], value)
  end block

  if (rank == 0) print "(i0, a, es8.2)", ranks, " ranks, RMSE ", rmse
  call MPI_Finalize()
  if (abs(value(1) - surface(0.4_real64, 0.7_real64)) > 1e-3_real64) error stop 1

contains

  elemental real(real64) function surface(a, b)
    real(real64), intent(in) :: a, b
    surface = sin(3 * a) * exp(-b)
  end function
end program
