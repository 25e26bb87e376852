use std::ops::ControlFlow;
use std::ptr;

use crate::callbacks::{watched, Watcher};
use crate::error::{c_string, check, count_rows, size, Result};
use crate::owned::Owned;
use crate::sys::*;
use crate::{Network, Options, Progress, Real};

/// A table to fit, whose arrays are borrowed.
#[must_use]
pub struct Fit<'a, T> {
    inputs: usize,
    outputs: usize,
    /// Each array's name in uat.h, values and columns.
    arrays: Vec<(&'static str, &'a [T], usize)>,
    /// Doubles whatever `T` is, since `f32` would merge large numbers.
    groups: Option<Vec<f64>>,
    /// Each category's input and labels.
    categories: Vec<(usize, Vec<String>)>,
    start: Option<&'a Network>,
    watcher: Option<Watcher<'a>>,
}

impl<'a, T: Real> Fit<'a, T> {
    /// A fit of `y[rows, outputs]` against `x[rows, inputs]`.
    pub fn new(x: &'a [T], inputs: usize, y: &'a [T], outputs: usize) -> Self {
        let arrays = vec![("inputs", x, inputs), ("targets", y, outputs)];
        Self {
            inputs,
            outputs,
            arrays,
            groups: None,
            categories: Vec::new(),
            start: None,
            watcher: None,
        }
    }

    /// Makes an input a category, whose column of `x` holds indices into `labels`.
    pub fn categories(mut self, input: usize, labels: &[impl AsRef<str>]) -> Self {
        let labels = labels.iter().map(|label| label.as_ref().into()).collect();
        self.categories.push((input, labels));
        self
    }

    /// Gives each row a weight. 2 counts as the row twice, and 0 leaves it out.
    pub fn weights(mut self, weights: &'a [T]) -> Self {
        self.arrays.push(("weights", weights, 1));
        self
    }

    /// Gives each row a group. Rows with the same number are held out together.
    pub fn groups(mut self, groups: &[impl Copy + Into<f64>]) -> Self {
        self.groups = Some(groups.iter().map(|&group| group.into()).collect());
        self
    }

    /// Fits `jacobians[rows, outputs, inputs]` along with the values.
    pub fn jacobians(mut self, jacobians: &'a [T]) -> Self {
        self.arrays.push((
            "jacobians",
            jacobians,
            self.outputs.saturating_mul(self.inputs),
        ));
        self
    }

    /// Gives rows that guide the fit's choices, and are never trained on.
    pub fn validation(mut self, x: &'a [T], y: &'a [T], weights: Option<&'a [T]>) -> Self {
        self.arrays.push(("validation_inputs", x, self.inputs));
        self.arrays.push(("validation_targets", y, self.outputs));
        self.arrays
            .extend(weights.map(|weights| ("validation_weights", weights, 1)));
        self
    }

    /// Continues from a network, which is not changed.
    pub fn start(mut self, start: &'a Network) -> Self {
        self.start = Some(start);
        self
    }

    /// Calls `watcher` on this thread as the work goes on. `Break` cancels it.
    pub fn progress(mut self, watcher: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        self.watcher = Some(Box::new(watcher));
        self
    }

    /// Fits a new network. After a cancel, the error holds the best one so far.
    pub fn run(self, options: &Options) -> Result<Network> {
        // SAFETY, for each call: every array holds its rows, and outlasts `data`.
        let data = Owned::new(uat_data_destroy, |out| unsafe { uat_data_create(out) })?;
        for (name, values, columns) in self.arrays {
            unsafe { lend(data.pointer, name, values, columns) }?;
        }
        if let Some(groups) = &self.groups {
            unsafe { lend(data.pointer, "groups", groups, 1) }?;
        }
        for (input, labels) in self.categories {
            let labels = labels.iter().map(c_string).collect::<Result<Vec<_>>>()?;
            let texts: Vec<_> = labels.iter().map(|label| label.as_ptr()).collect();
            let (input, count) = (size(input), size(texts.len()));
            check(unsafe { uat_data_set_categories(data.pointer, input, texts.as_ptr(), count) })?;
        }
        let start = self.start.map_or(ptr::null(), Network::model);
        watched(options, self.watcher, |options| {
            Network::made_by(|out| unsafe { uat_fit(data.pointer, start, options, out) })
        })
    }
}

/// `data` must be alive, and must not be fitted after `values` are gone.
unsafe fn lend<T: Real>(
    data: *mut uat_data,
    name: &str,
    values: &[T],
    columns: usize,
) -> Result<()> {
    let (rows, columns) = (size(count_rows(name, values, columns)?), size(columns));
    let name = c_string(name)?;
    check(T::DATA_SET(
        data,
        name.as_ptr(),
        values.as_ptr(),
        rows,
        columns,
        columns,
    ))?;
    Ok(())
}
