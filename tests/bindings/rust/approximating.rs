//! Approximating functions, and the callbacks of long calls.

use std::ops::ControlFlow::{self, Break, Continue};
use std::panic;

use uat::{Approximation, ErrorKind, Fit, Options};

use crate::{refused, short_run, sine, table};

fn interval() -> Approximation<'static> {
    Approximation::new(&[0.0], &[3.0], 1)
}

fn phase(x: &[f64]) -> i32 {
    match (x[1] > 0.8, x[0] + x[1] / 2.0 < 0.7) {
        (true, _) => -1,
        (_, true) => 3,
        _ => 5,
    }
}

fn stepped(x: &[f64], y: &mut [f64]) -> ControlFlow<()> {
    for (x, y) in x.chunks(2).zip(y) {
        *y = x[0] * x[1] + f64::from(phase(x));
    }
    Continue(())
}

fn square_of_phases<'a>() -> Approximation<'a> {
    Approximation::new(&[0.0; 2], &[1.0; 2], 1).regions(|x, labels| {
        x.chunks(2)
            .zip(labels)
            .for_each(|(x, label)| *label = phase(x));
        Continue(())
    })
}

#[test]
fn an_approximation_takes_jacobians() {
    let options = Options::new().set("tolerance", [1e-3]);
    let net = interval().run_with_jacobians(&options, |x, y, slopes| {
        x.iter().zip(slopes).for_each(|(x, slope)| *slope = x.cos());
        sine(x, y)
    });
    let (mut y, mut slope) = ([0.0], [0.0]);
    net.unwrap().jacobian(&[1.0], &mut y, &mut slope).unwrap();
    assert!((y[0] - 1f64.sin()).abs() < 1e-3 && (slope[0] - 1f64.cos()).abs() < 2e-2);
    refused(
        interval().run(&options, |_, _| Continue(())),
        ErrorKind::InvalidData,
        "finite",
    );
}

#[test]
fn an_approximation_takes_a_goal_on_slopes_or_a_shape() {
    let loose = || Options::new().set("tolerance", 1e-2);
    let net = interval()
        .run(&loose().set("slope_tolerance", 1e-4), sine)
        .unwrap();
    let mut slope = [0.0];
    net.jacobian(&[0.0], &mut [0.0], &mut slope).unwrap();
    assert!((slope[0] - 1f64).abs() <= 1e-4);
    assert!(net.report().double("max_slope_error").unwrap() <= 1e-4);

    let trough = Approximation::new(&[4.0], &[6.0], 1);
    let net = trough.run(&loose().set("convex", true), sine).unwrap();
    assert!(net.report().json().unwrap().contains(r#""convex":[0]"#));
}

#[test]
fn an_approximation_takes_regions_and_a_start() {
    let options = Options::new()
        .set("tolerance", 1e-3)
        .set("border_distance", 1e-3);
    let net = square_of_phases().run(&options, stepped).unwrap();
    let x = [0.2, 0.6, 0.6, 0.4, 0.3, 0.9];
    let labels: Vec<i32> = x.chunks(2).map(|x| net.region(x).unwrap()).collect();
    assert_eq!(labels, [3, 5, -1]);
    let (mut y, mut again) = ([0.0; 2], [0.0; 2]);
    net.apply(&x[..4], &mut y).unwrap();
    assert!((y[0] - 3.12f64).abs() < 1e-3 && (y[1] - 5.24).abs() < 1e-3);

    let next = square_of_phases().start(&net).run(&options, stepped);
    next.unwrap().apply(&x[..4], &mut again).unwrap();
    assert_eq!(again, y);

    let cancelled = square_of_phases().run(&options, |_, _| Break(()));
    let net = cancelled.unwrap_err().into_network().unwrap();
    let warnings = net.report().warnings().unwrap();
    assert!(warnings
        .iter()
        .any(|warning| warning.contains("ended before its check")));

    let invalid = ErrorKind::InvalidArgument;
    refused(
        interval().start(&net).run(&options, sine),
        invalid,
        "the start has 2 inputs",
    );
    refused(
        square_of_phases().run(&options.set("form", "plain"), stepped),
        invalid,
        "regions",
    );
}

#[test]
fn values_left_unfilled_can_be_skipped() {
    let options = Options::new()
        .set("tolerance", 1e-3)
        .set("form", "any")
        .set("invalid", "skip");
    let net = interval().run(&options, |x, y| {
        for (x, y) in x.iter().zip(y).filter(|(&x, _)| x > 1.0) {
            *y = x * x;
        }
        Continue(())
    });
    let net = net.unwrap();
    assert!(!net.in_domain(&[0.999]).unwrap() && net.in_domain(&[1.001]).unwrap());
}

#[test]
fn a_miss_or_a_cancel_hands_over_the_network() {
    let (x, y, _) = table();
    let hopeless = Options::new()
        .set("tolerance", 1e-12)
        .set("max_parameters", 8);
    let results = [
        (ErrorKind::ToleranceNotMet, interval().run(&hopeless, sine)),
        (
            ErrorKind::Cancelled,
            interval().run(&hopeless, |_, _| Break(())),
        ),
        (
            ErrorKind::Cancelled,
            interval().progress(|_| Break(())).run(&hopeless, sine),
        ),
        (
            ErrorKind::Cancelled,
            interval().regions(|_, _| Break(())).run(&hopeless, sine),
        ),
        (
            ErrorKind::Cancelled,
            Fit::new(&x, 2, &y, 1)
                .progress(|_| Break(()))
                .run(&short_run()),
        ),
    ];
    for (kind, result) in results {
        let error = result.unwrap_err();
        assert_eq!(error.kind(), kind);
        assert_eq!(error.into_network().unwrap().output_count(), 1);
    }
}

#[test]
fn a_panic_reaches_the_caller() {
    let (x, y, _) = table();
    let options = Options::new().set("tolerance", 1e-3);
    let caught = [
        panic::catch_unwind(|| interval().run(&options, |_, _| panic!("mine"))),
        panic::catch_unwind(|| interval().progress(|_| panic!("mine")).run(&options, sine)),
        panic::catch_unwind(|| {
            interval()
                .regions(|_, _| panic!("mine"))
                .run(&options, sine)
        }),
        panic::catch_unwind(|| square_of_phases().run(&options, |_, _| panic!("mine"))),
        panic::catch_unwind(|| {
            Fit::new(&x, 2, &y, 1)
                .progress(|_| panic!("mine"))
                .run(&short_run())
        }),
    ];
    for result in caught {
        assert_eq!(result.unwrap_err().downcast_ref(), Some(&"mine"));
    }
}
