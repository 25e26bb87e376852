! module_test PIECES_FILE
! Built with AddressSanitizer, so a leak, a second free or a stale read fails it too.
program module_test
  use approximation_cases
  use fit_cases
  use network_cases
  errmsg = ""
  call ownership()
  call refusals()
  call gradient_and_step()
  call fitting()
  call fitting_a_mixed_table()
  call fitting_with_a_shape()
  call solving_and_slopes()
  call error_bars_and_support()
  call approximating()
  call approximating_a_shape_and_slopes()
  call saved_pieces()
  call approximating_in_regions()
  call skipping_invalid_points()
end program
