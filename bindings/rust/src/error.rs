use std::ffi::{CStr, CString};
use std::fmt;
use std::path::Path;

use crate::{sys, Network};

/// The result of a call.
pub type Result<T> = std::result::Result<T, Error>;

/// The statuses of uat.h, with their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The best network found is less accurate than was asked. The error holds it.
    ToleranceNotMet = 1,
    /// A callback stopped the work. The error holds the best network so far.
    Cancelled = 2,
    /// A size, shape, name or option breaks a rule.
    InvalidArgument = -1,
    /// A value in an array breaks a rule, as a NaN target does.
    InvalidData = -2,
    /// The request is past a stated limit.
    LimitExceeded = -3,
    /// An allocation failed.
    OutOfMemory = -4,
    /// A file, or the folder for one, does not exist.
    FileNotFound = -5,
    /// Any other failure to read or write a file.
    IoError = -6,
    /// The bytes are damaged, or are no uat model.
    InvalidFile = -7,
    /// Valid, but beyond this version or this kind of network.
    Unsupported = -8,
    /// Training left the finite numbers.
    Diverged = -9,
    /// A fault in uat, or a status that this crate does not know.
    InternalError = -10,
    /// The host's interrupt callback, which is set through uat.h, stopped the call.
    Interrupted = -12,
}

/// A failure, with the library's message.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    network: Option<Network>,
}

impl Error {
    /// What kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The best network, after a missed tolerance or a cancel.
    pub fn into_network(self) -> Option<Network> {
        self.network
    }

    pub(crate) fn with_network(self, network: Network) -> Self {
        Self {
            network: Some(network),
            ..self
        }
    }

    pub(crate) fn invalid(message: String) -> Self {
        Self {
            kind: ErrorKind::InvalidArgument,
            message,
            network: None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Turns the status of this thread's latest call into a result.
#[inline]
pub(crate) fn check(status: i32) -> Result<()> {
    if status == 0 {
        Ok(())
    } else {
        Err(latest_error(status))
    }
}

#[cold]
fn latest_error(status: i32) -> Error {
    use ErrorKind::*;
    let kinds = [
        ToleranceNotMet,
        Cancelled,
        InvalidArgument,
        InvalidData,
        LimitExceeded,
        OutOfMemory,
        FileNotFound,
        IoError,
        InvalidFile,
        Unsupported,
        Diverged,
        Interrupted,
    ];
    let kind = kinds
        .into_iter()
        .find(|&kind| kind as i32 == status)
        .unwrap_or(InternalError);
    let message = match kind {
        Cancelled => "a callback cancelled the work".into(),
        // SAFETY: the text lasts until this thread's next failure.
        _ => unsafe { CStr::from_ptr(sys::uat_last_error()) }
            .to_string_lossy()
            .into_owned(),
    };
    Error {
        kind,
        message,
        network: None,
    }
}

/// A size for the library, which refuses one that is too large.
pub(crate) fn size(size: usize) -> i64 {
    size.try_into().unwrap_or(i64::MAX)
}

pub(crate) fn c_string(text: impl AsRef<[u8]>) -> Result<CString> {
    let text = text.as_ref();
    CString::new(text)
        .map_err(|_| Error::invalid(format!("{:?} holds a NUL", String::from_utf8_lossy(text))))
}

#[cfg(unix)]
pub(crate) fn c_path(path: &Path) -> Result<CString> {
    use std::os::unix::ffi::OsStrExt;
    c_string(path.as_os_str().as_bytes())
}

/// On Windows the library takes a path as UTF-8.
#[cfg(not(unix))]
pub(crate) fn c_path(path: &Path) -> Result<CString> {
    match path.to_str() {
        Some(text) => c_string(text),
        None => Err(Error::invalid(format!("{path:?} is not valid Unicode"))),
    }
}

/// The number of rows in an array, which must be whole.
pub(crate) fn count_rows<T>(name: &str, values: &[T], columns: usize) -> Result<usize> {
    let length = values.len();
    match length.checked_rem(columns) {
        Some(0) => Ok(length / columns),
        _ => Err(Error::invalid(format!(
            "{name} has {length} values, which do not make rows of {columns}"
        ))),
    }
}

pub(crate) fn check_length<T>(name: &str, values: &[T], rows: usize, columns: usize) -> Result<()> {
    let (length, needed) = (values.len(), rows.saturating_mul(columns));
    if length == needed {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "{name} has {length} values, but must have {needed}"
    )))
}
