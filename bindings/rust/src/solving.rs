use std::ptr;

use crate::error::{check, check_length, count_rows, size, Result};
use crate::sys::*;
use crate::{Network, Options, Real};

/// Which inputs [`Network::solve`] finds, and which outputs it meets. Make it once, outside a loop.
#[derive(Clone, Debug)]
pub struct System {
    unknowns: Vec<i64>,
    outputs: Option<Vec<i64>>,
    tolerance: Option<Vec<f64>>,
}

impl System {
    /// These inputs, so that all the outputs meet their targets to rounding.
    pub fn new(unknowns: &[usize]) -> Self {
        Self {
            unknowns: unknowns.iter().copied().map(size).collect(),
            outputs: None,
            tolerance: None,
        }
    }

    /// Only these outputs have targets, one for each unknown.
    pub fn outputs(mut self, outputs: &[usize]) -> Self {
        self.outputs = Some(outputs.iter().copied().map(size).collect());
        self
    }

    /// How far each of the outputs may miss its target.
    pub fn tolerance(mut self, tolerance: &[f64]) -> Self {
        self.tolerance = Some(tolerance.to_vec());
        self
    }
}

/// Limits that each slope provably keeps over a box. Each is `[outputs, inputs]`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JacobianBounds {
    /// No slope is lower.
    pub low: Vec<f64>,
    /// No slope is higher.
    pub high: Vec<f64>,
    /// Neither limit is further than this from a slope that is reached.
    pub gap: Vec<f64>,
}

fn optional<T>(name: &str, values: &Option<Vec<T>>, count: usize) -> Result<*const T> {
    match values {
        Some(values) => check_length(name, values, 1, count).map(|_| values.as_ptr()),
        None => Ok(ptr::null()),
    }
}

// SAFETY, for each call below: the model is live, and each array has been checked to be as long as
// uat.h says.
impl Network {
    /// Changes the unknowns of one row, `x[inputs]`, so that the outputs equal `target`. If that
    /// gives `false`, `x` is only the nearest point that was found. It allocates nothing.
    pub fn solve<T: Real>(&self, system: &System, target: &[T], x: &mut [T]) -> Result<bool> {
        let mut solved = [0];
        self.solve_into(system, target, x, &mut solved)?;
        Ok(solved[0] == 1)
    }

    /// The same for `x[rows, inputs]` and `target[rows, unknowns]`, with a flag for each row.
    pub fn solve_rows<T: Real>(
        &self,
        system: &System,
        target: &[T],
        x: &mut [T],
    ) -> Result<Vec<bool>> {
        let mut solved = vec![0; count_rows("x", x, self.input_count())?];
        self.solve_into(system, target, x, &mut solved)?;
        Ok(solved.into_iter().map(|flag| flag == 1).collect())
    }

    fn solve_into<T: Real>(
        &self,
        system: &System,
        target: &[T],
        x: &mut [T],
        solved: &mut [i32],
    ) -> Result<()> {
        let (rows, count) = (solved.len(), system.unknowns.len());
        check_length("x", x, rows, self.input_count())?;
        check_length("target", target, rows, count)?;
        let outputs = optional("outputs", &system.outputs, count)?;
        let tolerance = optional("tolerance", &system.tolerance, count)?;
        let x = x.as_mut_ptr();
        check(unsafe {
            T::SOLVE(
                self.model(),
                target.as_ptr(),
                x,
                size(rows),
                system.unknowns.as_ptr(),
                outputs,
                size(count),
                tolerance,
                x,
                solved.as_mut_ptr(),
            )
        })
    }

    /// Proves limits on the slopes over the box. The options are `relative_gap` and `max_boxes`.
    pub fn jacobian_bounds(
        &self,
        lower: &[f64],
        upper: &[f64],
        options: &Options,
    ) -> Result<JacobianBounds> {
        check_length("lower", lower, 1, self.input_count())?;
        check_length("upper", upper, 1, self.input_count())?;
        let options = options.prepare()?;
        let zeros = || vec![0.0; self.output_count() * self.input_count()];
        let (mut low, mut high, mut gap) = (zeros(), zeros(), zeros());
        check(unsafe {
            uat_jacobian_bounds(
                self.model(),
                lower.as_ptr(),
                upper.as_ptr(),
                options.pointer,
                low.as_mut_ptr(),
                high.as_mut_ptr(),
                gap.as_mut_ptr(),
                ptr::null_mut(),
                ptr::null_mut(),
            )
        })?;
        Ok(JacobianBounds { low, high, gap })
    }
}
