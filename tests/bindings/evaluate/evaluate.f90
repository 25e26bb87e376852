! See evaluate.c. The loops spell out what each index means.
program evaluate
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use uat
  implicit none
  type(uat_network) :: net
  character(4096) :: path, word
  real(real64) :: x(3, 7), y(2, 7), jacobian(3, 2, 7), low(2, 7), high(2, 7), level
  real(real32) :: y32(2, 7), jacobian32(3, 2, 7), low32(2, 7), high32(2, 7)
  integer :: input, output, row, labels(7)
  logical :: inside(7)

  call get_command_argument(1, path)
  call net%load(path)
  read *, x
  call net%jacobian(x, y, jacobian)
  call net%apply(x, y)
  call net%jacobian(real(x, real32), y32, jacobian32)
  call net%apply(real(x, real32), y32)
  print "(es25.17)", y, (((jacobian(input, output, row), input=1, 3), output=1, 2), row=1, 7)
  print "(es25.17)", y32, jacobian32
  do row = 1, 7
    labels(row) = net%region(x(:, row))
    inside(row) = net%in_domain(x(:, row))
  end do
  print "(i0)", labels, merge(1, 0, inside), net%piece_count()

  if (command_argument_count() > 1) then
    call get_command_argument(2, word)
    read (word, *) level
    call net%std(x, y)
    call net%interval(x, level, low, high)
    call net%std(real(x, real32), y32)
    call net%interval(real(x, real32), level, low32, high32)
    inside = [(net%in_support(x(:, row)), row=1, 7)]
    print "(es25.17)", y, low, high, merge(1.0, 0.0, inside)
    inside = [(net%in_support(real(x(:, row), real32)), row=1, 7)]
    print "(es25.17)", y32, low32, high32, merge(1.0, 0.0, inside)
  end if
end program
