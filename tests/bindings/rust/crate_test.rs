//! What the crate's tests share.

mod approximating;
mod fitting;
mod network;

use std::ops::ControlFlow::{self, Continue};

use uat::{ErrorKind, Network, Options};

fn network() -> Network {
    Network::new(&[3, 5, 2], &Options::new().set("activation", "tanh")).unwrap()
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: uat::Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind);
    assert!(error.to_string().contains(words), "{error}");
    assert!(error.into_network().is_none());
}

/// x, y = x0·x1 and its Jacobians.
fn table() -> (Vec<f64>, Vec<f64>, Vec<f64>) {
    let x: Vec<f64> = (0..80).map(|i| f64::from(i * i).sin()).collect();
    let y = x.chunks(2).map(|x| x[0] * x[1]).collect();
    let jacobians = x.chunks(2).flat_map(|x| [x[1], x[0]]).collect();
    (x, y, jacobians)
}

fn short_run() -> Options {
    Options::new().set("optimizer", "lm").set("iterations", 60)
}

fn sine(x: &[f64], y: &mut [f64]) -> ControlFlow<()> {
    x.iter().zip(y).for_each(|(x, y)| *y = x.sin());
    Continue(())
}
