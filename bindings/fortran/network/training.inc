! Part of network.f90: gradients, steps and the parameters.

recursive subroutine grad_rows(self, x, y, loss, gradient, options, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_double), intent(in), contiguous :: x(:, :), y(:, :)
  real(c_double), intent(out) :: loss
  real(c_double), intent(out), contiguous :: gradient(:)
  type(uat_options), intent(in), optional :: options
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  type(call_options) :: settings
  integer(c_int32_t) :: status
  if (bad_arrays(self, shape(x), "y", shape(y), stat, errmsg)) return
  if (bad_parameters(self, "gradient", gradient, stat, errmsg)) return
  status = settings%prepare(options)
  if (status == UAT_OK) then
    status = c_grad(self%model, x, y, size(x, 2, c_int64_t), settings%handle, loss, gradient)
  end if
  call finish(status, stat, errmsg)
end subroutine

recursive subroutine grad_rows_f32(self, x, y, loss, gradient, options, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_float), intent(in), contiguous :: x(:, :), y(:, :)
  real(c_double), intent(out) :: loss
  real(c_double), intent(out), contiguous :: gradient(:)
  type(uat_options), intent(in), optional :: options
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  type(call_options) :: settings
  integer(c_int32_t) :: status
  if (bad_arrays(self, shape(x), "y", shape(y), stat, errmsg)) return
  if (bad_parameters(self, "gradient", gradient, stat, errmsg)) return
  status = settings%prepare(options)
  if (status == UAT_OK) then
    status = c_grad_f32(self%model, x, y, size(x, 2, c_int64_t), settings%handle, loss, gradient)
  end if
  call finish(status, stat, errmsg)
end subroutine

recursive subroutine sgd_step(self, gradient, learning_rate, momentum, velocity, stat, errmsg)
  class(uat_network), intent(inout) :: self
  real(c_double), intent(in), contiguous :: gradient(:)
  real(c_double), intent(in) :: learning_rate
  real(c_double), intent(in), optional :: momentum
  real(c_double), intent(inout), contiguous, target, optional :: velocity(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  real(c_double) :: decay
  type(c_ptr) :: state
  if (bad_parameters(self, "gradient", gradient, stat, errmsg)) return
  decay = 0
  if (present(momentum)) decay = momentum
  state = c_null_ptr
  if (present(velocity)) then
    if (bad_parameters(self, "velocity", velocity, stat, errmsg)) return
    state = c_loc(velocity(1))
  end if
  call finish(c_sgd_step(self%model, gradient, learning_rate, decay, state), stat, errmsg)
end subroutine

recursive subroutine get_parameters(self, parameters, stat, errmsg)
  class(uat_network), intent(in) :: self
  real(c_double), intent(out), contiguous :: parameters(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_parameters(self, "parameters", parameters, stat, errmsg)) return
  call finish(c_get_parameters(self%model, parameters), stat, errmsg)
end subroutine

recursive subroutine set_parameters(self, parameters, stat, errmsg)
  class(uat_network), intent(inout) :: self
  real(c_double), intent(in), contiguous :: parameters(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  if (bad_parameters(self, "parameters", parameters, stat, errmsg)) return
  call finish(c_set_parameters(self%model, parameters), stat, errmsg)
end subroutine

! Fails, and is true, unless a vector has one entry for each parameter.
recursive logical function bad_parameters(self, name, vector, stat, errmsg)
  class(uat_network), intent(in) :: self
  character(*), intent(in) :: name
  real(c_double), intent(in) :: vector(:)
  integer, intent(out), optional :: stat
  character(*), intent(inout), optional :: errmsg
  bad_parameters = empty(self, stat, errmsg)
  if (bad_parameters) return
  bad_parameters = misshapen(name, shape(vector), [self%parameter_count()], stat, errmsg)
end function
