use std::path::Path;
use std::{fmt, ptr};

use crate::error::{c_path, c_string, check, check_length, count_rows, size, Result};
use crate::owned::Owned;
use crate::report::read_text;
use crate::sys::*;
use crate::{Options, Real, Report};

/// A network. Any number of threads may evaluate one at once.
pub struct Network(Owned<uat_model>);

// SAFETY: a model is tied to no thread. Any number of threads may use a const one, and each call
// that changes it takes `&mut self`.
unsafe impl Send for Network {}
unsafe impl Sync for Network {}

// SAFETY, for each call below: the model is live, and each array has been checked to be as long as
// uat.h says.
impl Network {
    /// Makes a network with a seeded random start. `widths` gives the inputs, each hidden layer and
    /// the outputs. The defaults are sigmoid and no output bias.
    pub fn new(widths: &[usize], options: &Options) -> Result<Self> {
        let widths: Vec<i64> = widths.iter().copied().map(size).collect();
        let options = options.prepare()?;
        Self::made_by(|out| unsafe {
            uat_create(widths.as_ptr(), size(widths.len()), options.pointer, out)
        })
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = c_path(path.as_ref())?;
        Self::made_by(|out| unsafe { uat_load(path.as_ptr(), out) })
    }

    /// Writes a model file, which is replaced whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = c_path(path.as_ref())?;
        check(unsafe { uat_save(self.model(), path.as_ptr()) })
    }

    /// The number of inputs.
    pub fn input_count(&self) -> usize {
        unsafe { uat_input_count(self.model()) as usize }
    }

    /// The number of outputs.
    pub fn output_count(&self) -> usize {
        unsafe { uat_output_count(self.model()) as usize }
    }

    /// The number of weights and biases, of all pieces together.
    pub fn parameter_count(&self) -> usize {
        unsafe { uat_parameter_count(self.model()) as usize }
    }

    /// The number of pieces, which is 1 for a plain network.
    pub fn piece_count(&self) -> usize {
        unsafe { uat_piece_count(self.model()) as usize }
    }

    /// The number of an input's labels, which is 0 unless it is a category.
    pub fn category_count(&self, input: usize) -> Result<usize> {
        let count = unsafe { uat_category_count(self.model(), size(input)) };
        check(count.min(0) as i32)?;
        Ok(count as usize)
    }

    /// The label that an index stands for in a category.
    pub fn category_label(&self, input: usize, index: usize) -> Result<String> {
        let (input, index) = (size(input), size(index));
        read_text(|text, capacity, length| unsafe {
            uat_category_label(self.model(), input, index, text, capacity, length)
        })
    }

    /// The index to put in `x` for a label. One that the fit never saw is `InvalidData`.
    pub fn category_index(&self, input: usize, label: &str) -> Result<usize> {
        let (label, mut index) = (c_string(label)?, 0);
        check(unsafe {
            uat_category_index(self.model(), size(input), label.as_ptr(), &mut index)
        })?;
        Ok(index as usize)
    }

    /// Evaluates `x[rows, inputs]` into `y[rows, outputs]`. One row allocates nothing.
    pub fn apply<T: Real>(&self, x: &[T], y: &mut [T]) -> Result<()> {
        let rows = self.rows(x, y)?;
        check(unsafe { T::APPLY(self.model(), x.as_ptr(), size(rows), y.as_mut_ptr()) })
    }

    /// As [`apply`](Self::apply), and fills `jacobian[rows, outputs, inputs]`.
    pub fn jacobian<T: Real>(&self, x: &[T], y: &mut [T], jacobian: &mut [T]) -> Result<()> {
        let rows = self.rows(x, y)?;
        check_length("jacobian", jacobian, y.len(), self.input_count())?;
        let (y, jacobian) = (y.as_mut_ptr(), jacobian.as_mut_ptr());
        check(unsafe { T::JACOBIAN(self.model(), x.as_ptr(), size(rows), y, jacobian) })
    }

    /// Whether one row lies in the box that the network was made for, and has no negative label.
    pub fn in_domain<T: Real>(&self, x: &[T]) -> Result<bool> {
        check_length("x", x, 1, self.input_count())?;
        let mut inside = 0;
        check(unsafe { T::IN_DOMAIN(self.model(), x.as_ptr(), 1, &mut inside) })?;
        Ok(inside == 1)
    }

    /// Fills `deviations[rows, outputs]` with the standard deviation of the error at each row,
    /// noise included. A model without error bars is `Unsupported`.
    pub fn std<T: Real>(&self, x: &[T], deviations: &mut [T]) -> Result<()> {
        let rows = count_rows("x", x, self.input_count())?;
        check_length("deviations", deviations, rows, self.output_count())?;
        check(unsafe {
            T::STD(
                self.model(),
                x.as_ptr(),
                size(rows),
                deviations.as_mut_ptr(),
            )
        })
    }

    /// Fills `low[rows, outputs]` and `high[rows, outputs]`, which hold the share `level` of new
    /// targets, on average over rows like those that were fitted.
    pub fn interval<T: Real>(
        &self,
        x: &[T],
        level: f64,
        low: &mut [T],
        high: &mut [T],
    ) -> Result<()> {
        let rows = count_rows("x", x, self.input_count())?;
        check_length("low", low, rows, self.output_count())?;
        check_length("high", high, rows, self.output_count())?;
        let (low, high) = (low.as_mut_ptr(), high.as_mut_ptr());
        check(unsafe { T::INTERVAL(self.model(), x.as_ptr(), size(rows), level, low, high) })
    }

    /// Whether one row is near those that were fitted. For an approximation it is
    /// [`in_domain`](Self::in_domain).
    pub fn in_support<T: Real>(&self, x: &[T]) -> Result<bool> {
        check_length("x", x, 1, self.input_count())?;
        let mut inside = 0;
        check(unsafe { T::IN_SUPPORT(self.model(), x.as_ptr(), 1, &mut inside) })?;
        Ok(inside == 1)
    }

    /// The label of one row, which is 0 for a network made without regions.
    pub fn region<T: Real>(&self, x: &[T]) -> Result<i32> {
        check_length("x", x, 1, self.input_count())?;
        let mut label = 0;
        check(unsafe { T::REGION(self.model(), x.as_ptr(), 1, &mut label) })?;
        Ok(label)
    }

    /// Returns the mean loss against `y[rows, outputs]`, and fills its `gradient[parameters]`.
    pub fn grad<T: Real>(
        &self,
        x: &[T],
        y: &[T],
        gradient: &mut [f64],
        options: &Options,
    ) -> Result<f64> {
        let rows = size(self.rows(x, y)?);
        check_length("gradient", gradient, 1, self.parameter_count())?;
        let (options, mut loss) = (options.prepare()?, 0.0);
        let (x, y, gradient) = (x.as_ptr(), y.as_ptr(), gradient.as_mut_ptr());
        check(unsafe {
            T::GRAD(
                self.model(),
                x,
                y,
                rows,
                options.pointer,
                &mut loss,
                gradient,
            )
        })?;
        Ok(loss)
    }

    /// `velocity = momentum·velocity + gradient; parameters -= learning_rate·velocity`.
    /// The velocity starts as zeros, and may be `None` when `momentum` is 0.
    pub fn sgd_step(
        &mut self,
        gradient: &[f64],
        learning_rate: f64,
        momentum: f64,
        velocity: Option<&mut [f64]>,
    ) -> Result<()> {
        check_length("gradient", gradient, 1, self.parameter_count())?;
        if let Some(velocity) = &velocity {
            check_length("velocity", velocity, 1, gradient.len())?;
        }
        let velocity = velocity.map_or(ptr::null_mut(), <[f64]>::as_mut_ptr);
        check(unsafe {
            uat_sgd_step(
                self.0.pointer,
                gradient.as_ptr(),
                learning_rate,
                momentum,
                velocity,
            )
        })
    }

    /// The flat vector: each layer's weights `[in, out]`, then its bias.
    pub fn parameters(&self) -> Result<Vec<f64>> {
        let mut parameters = vec![0.0; self.parameter_count()];
        check(unsafe { uat_get_parameters(self.model(), parameters.as_mut_ptr()) })?;
        Ok(parameters)
    }

    /// Replaces the flat vector, which clears the report.
    pub fn set_parameters(&mut self, parameters: &[f64]) -> Result<()> {
        check_length("parameters", parameters, 1, self.parameter_count())?;
        check(unsafe { uat_set_parameters(self.0.pointer, parameters.as_ptr()) })
    }

    /// The report of the fit or approximation that made the network.
    pub fn report(&self) -> Report<'_> {
        Report(self)
    }

    pub(crate) fn model(&self) -> *const uat_model {
        self.0.pointer
    }

    /// Takes the model that a call makes. One that is short of its goal goes into the error.
    pub(crate) fn made_by(call: impl FnOnce(*mut *mut uat_model) -> i32) -> Result<Self> {
        let mut model = Owned::null(uat_destroy);
        match check(call(&mut model.pointer)) {
            Ok(()) => Ok(Self(model)),
            Err(error) if model.pointer.is_null() => Err(error),
            Err(error) => Err(error.with_network(Self(model))),
        }
    }

    fn rows<T>(&self, x: &[T], y: &[T]) -> Result<usize> {
        let rows = count_rows("x", x, self.input_count())?;
        check_length("y", y, rows, self.output_count())?;
        Ok(rows)
    }
}

impl Clone for Network {
    /// Panics if memory runs out.
    fn clone(&self) -> Self {
        // SAFETY: the model is live.
        Self::made_by(|out| unsafe { uat_copy(self.model(), out) }).expect("cannot copy a network")
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Network")
            .field("inputs", &self.input_count())
            .field("outputs", &self.output_count())
            .finish_non_exhaustive()
    }
}
