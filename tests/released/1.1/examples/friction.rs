//! Replaces the iteration for a smooth pipe's friction factor (Colebrook's equation) by a network.

use std::ops::ControlFlow;

use uat::{Approximation, Options};

fn friction(reynolds: f64) -> f64 {
    let inverse_root = (0..40).fold(7.0, |r: f64, _| -2.0 * (2.51 * r / reynolds).log10());
    inverse_root.powi(-2)
}

fn main() -> uat::Result<()> {
    let options = Options::new().set("relative", 1e-4).set("log_inputs", true);
    let net = Approximation::new(&[4e3], &[1e7], 1).run(&options, |x, y| {
        for (reynolds, factor) in x.iter().zip(y) {
            *factor = friction(*reynolds);
        }
        ControlFlow::Continue(())
    })?;
    let error = net.report().double("max_error")?;
    println!(
        "{} parameters, largest error {error:.1e}",
        net.parameter_count()
    );

    let mut factor = [0.0];
    net.apply(&[1e5], &mut factor)?;
    println!(
        "at Re = 1e5: {:.6}, and exactly {:.6}",
        factor[0],
        friction(1e5)
    );
    assert!((factor[0] / friction(1e5) - 1.0).abs() < 1e-4);
    Ok(())
}
