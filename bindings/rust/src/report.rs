use std::os::raw::c_char;
use std::ptr;

use crate::error::{c_string, check, ErrorKind, Result};
use crate::sys::*;
use crate::Network;

/// How a network was made, and how well it does. A missing entry, or one of another type, is an
/// error.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a>(pub(crate) &'a Network);

// SAFETY, for each call below: the model is live, and each buffer is as long as the call is told.
impl Report<'_> {
    /// An integer, such as `rows`.
    pub fn int(&self, name: &str) -> Result<i64> {
        let (name, mut value) = (c_string(name)?, 0);
        check(unsafe { uat_report_int(self.0.model(), name.as_ptr(), &mut value) })?;
        Ok(value)
    }

    /// A number, such as `max_error`.
    pub fn double(&self, name: &str) -> Result<f64> {
        let (name, mut value) = (c_string(name)?, 0.0);
        check(unsafe { uat_report_double(self.0.model(), name.as_ptr(), &mut value) })?;
        Ok(value)
    }

    /// A list, such as `hidden`.
    pub fn doubles(&self, name: &str) -> Result<Vec<f64>> {
        let name = c_string(name)?;
        read(|values, capacity, count| unsafe {
            uat_report_doubles(self.0.model(), name.as_ptr(), values, capacity, count)
        })
    }

    /// A word, such as `stop_reason`.
    pub fn string(&self, name: &str) -> Result<String> {
        let name = c_string(name)?;
        read_text(|text, capacity, length| unsafe {
            uat_report_string(self.0.model(), name.as_ptr(), text, capacity, length)
        })
    }

    /// Sentences on what may be wrong with the result. Empty when all is well, or if the report
    /// has no such entry.
    pub fn warnings(&self) -> Result<Vec<String>> {
        match self.string("warnings") {
            Err(error) if error.kind() == ErrorKind::InvalidArgument => Ok(Vec::new()),
            text => Ok(text?.lines().map(String::from).collect()),
        }
    }

    /// The whole report as a JSON object, or `null` if there is none.
    pub fn json(&self) -> Result<String> {
        read_text(|text, capacity, length| unsafe {
            uat_report_json(self.0.model(), text, capacity, length)
        })
    }
}

/// Asks for the length, then for the values, with room for the NUL that ends a text.
fn read<T: Clone + Default>(call: impl Fn(*mut T, i64, *mut i64) -> i32) -> Result<Vec<T>> {
    let mut length = 0;
    check(call(ptr::null_mut(), 0, &mut length))?;
    let mut values = vec![T::default(); length as usize + 1];
    check(call(values.as_mut_ptr(), length + 1, ptr::null_mut()))?;
    values.pop();
    Ok(values)
}

pub(crate) fn read_text(call: impl Fn(*mut c_char, i64, *mut i64) -> i32) -> Result<String> {
    let bytes = read(|bytes: *mut u8, capacity, length| call(bytes.cast(), capacity, length))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
