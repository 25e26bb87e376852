//! Small, accurate, differentiable networks: a safe interface to libuat.
//!
//! Arrays are flat slices of `f64` or `f32`, one row after another, and are never copied.
//!
//! ```
//! use uat::{Fit, Options};
//!
//! let x: Vec<f64> = (0..30).map(|i| f64::from(i) / 10.0).collect();
//! let y: Vec<f64> = x.iter().map(|x| x.sin()).collect();
//! let options = Options::new().set("optimizer", "lm").set("hidden", [4]).set("iterations", 200);
//! let net = Fit::new(&x, 1, &y, 1).run(&options)?;
//!
//! let mut sine = [0.0];
//! net.apply(&[1.0], &mut sine)?;
//! assert!((sine[0] - 1f64.sin()).abs() < 1e-3);
//! # Ok::<(), uat::Error>(())
//! ```
#![warn(missing_docs)]

mod approximation;
mod callbacks;
mod error;
mod fit;
mod network;
mod options;
mod owned;
mod real;
mod report;
mod solving;
mod sys;

pub use approximation::Approximation;
pub use callbacks::Progress;
pub use error::{Error, ErrorKind, Result};
pub use fit::Fit;
pub use network::Network;
pub use options::{Options, Value};
pub use real::Real;
pub use report::Report;
pub use solving::{JacobianBounds, System};

/// Has `cargo test` run the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;

/// Sets how many threads one call may use. 0 restores the default.
pub fn set_num_threads(threads: usize) -> Result<()> {
    // SAFETY: any thread may call this at any time.
    error::check(unsafe { sys::uat_set_num_threads(error::size(threads)) })
}
