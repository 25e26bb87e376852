! Prints the state of water at a pressure and an enthalpy, from the model that make_model.py saves.
! Then it finds the pressure again from the density, as a flow solver must.
!
!   gfortran -O2 state.f90 -I /usr/local/include/uat/fortran -luat_fortran -luat -o state
!   ./state steam.safetensors 10 2000
program state
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use uat
  implicit none
  integer, parameter :: pressure = 1, enthalpy = 2, temperature = 1, density = 2
  ! In the order of make_model.py's labels.
  character(*), parameter :: phase_names(0:2) = [character(7) :: "liquid", "boiling", "vapour"]
  type(uat_network) :: net
  character(4096) :: path
  real(dp) :: x(2), y(2), slopes(2, 2)  ! slopes(input, output)
  logical :: solved

  if (command_argument_count() /= 3) then
    error stop "usage: state MODEL PRESSURE_MPA ENTHALPY_KJ_PER_KG"
  end if
  call get_command_argument(1, path)
  x(pressure) = number_argument(2)
  x(enthalpy) = number_argument(3)

  call net%load(path)
  if (.not. net%in_domain(x)) error stop "that state is outside the model's domain"
  call net%jacobian(x, y, slopes)
  print "(2a)", "phase        ", trim(phase_names(net%region(x)))
  print "(a, f0.3, a)", "temperature  ", y(temperature), " K"
  print "(a, g0.6, a)", "density      ", y(density), " kg/m^3"
  print "(a, g0.4, a)", "slope        ", slopes(pressure, density), &
    " kg/m^3 per MPa, at constant enthalpy"

  x(pressure) = 0.95_dp * x(pressure)
  call net%solve([y(density)], x, [pressure], solved, outputs=[density])
  if (.not. solved) error stop "no pressure gives that density"
  print "(a, f0.6, a)", "pressure     ", x(pressure), " MPa from that density, starting 5% off"

contains

  real(dp) function number_argument(position)
    integer, intent(in) :: position
    character(64) :: text
    call get_command_argument(position, text)
    read (text, *) number_argument
  end function
end program
