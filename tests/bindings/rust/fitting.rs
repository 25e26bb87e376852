//! Fitting tables.

use uat::{ErrorKind, Fit, Network, Options};

use crate::{network, refused, short_run, table};

#[test]
fn options_take_owned_and_borrowed_values() {
    let (x, y, _) = table();
    let (hidden, activation) = (vec![3usize, 2], String::from("tanh"));
    let options = Options::new()
        .set("hidden", &hidden)
        .set("activation", activation)
        .set("seed", 7u64)
        .set("effort", 0.015625f32);
    let net = Fit::new(&x, 2, &y, 1).run(&options).unwrap();
    assert_eq!(net.report().doubles("hidden").unwrap(), [3.0, 2.0]);
    assert_eq!(net.report().int("seed").unwrap(), 7);
}

#[test]
fn a_fit_uses_all_its_arrays_and_can_be_continued_in_float() {
    let (x, y, jacobians) = table();
    let mut weights = [1.0; 40];
    weights[0] = 0.0;
    let fit = Fit::new(&x, 2, &y, 1)
        .weights(&weights)
        .jacobians(&jacobians);
    let net = fit
        .validation(&x[..18], &y[..9], None)
        .run(&short_run().set("hidden", [6]))
        .unwrap();
    let report = net.report();
    assert_eq!(
        [
            report.int("rows").unwrap(),
            report.int("held_out_rows").unwrap()
        ],
        [39, 9]
    );
    assert_eq!(report.doubles("hidden").unwrap(), [6.0]);
    assert_eq!(report.string("optimizer").unwrap(), "lm");
    assert!(report.json().unwrap().ends_with('}'));
    assert!(net.in_domain(&[0.0, 0.0]).unwrap() && !net.in_domain(&[0f32, 9.0]).unwrap());

    let [x, y] = [x, y].map(|values| values.iter().map(|&v| v as f32).collect::<Vec<_>>());
    let next = Fit::new(&x, 2, &y, 1)
        .start(&net)
        .run(&short_run())
        .unwrap();
    assert_eq!(next.parameter_count(), net.parameter_count());
    assert!(next.report().double("training_rmse").unwrap() < 1e-2);
}

#[test]
fn groups_are_held_out_whole() {
    let (x, y, _) = table();
    let [x, y] = [x, y].map(|values| values.iter().map(|&v| v as f32).collect::<Vec<_>>());
    // Some of these would be equal as f32.
    let groups: Vec<i32> = (0..40).map(|row| (1 << 24) + row % 3).collect();
    let fit = |groups: &[i32], folds| {
        let options = short_run().set("hidden", [2]).set("folds", folds);
        Fit::new(&x, 2, &y, 1).groups(groups).run(&options)
    };
    assert_eq!(fit(&groups, 3).unwrap().report().int("folds").unwrap(), 3);
    let message = |result: uat::Result<Network>| result.err().unwrap().to_string();
    assert!(message(fit(&groups, 4)).contains("3 groups"));
    assert!(message(fit(&groups[1..], 3)).contains("groups has 39 rows"));
}

#[test]
fn a_category_a_gap_and_an_angle() {
    let (mut x, mut y) = (Vec::new(), Vec::new());
    for row in 1..=90 {
        let (fluid, heading) = (f64::from(row % 3), f64::from(37 * row));
        let length = (row % 5 != 0).then(|| f64::from(row).sin());
        x.extend([fluid, length.unwrap_or(f64::NAN), heading]);
        y.push(2.0 * f64::from(row % 3 == 1) + length.unwrap_or(3.0) + heading.to_radians().cos());
    }
    y[6] = f64::NAN;
    let options = Options::new()
        .set("optimizer", "lm")
        .set("hidden", [3])
        .set("iterations", 60)
        .set("missing", [false, true, false])
        .set("missing_targets", true)
        .set("periodic", [0.0, 0.0, 360.0]);
    let fit = || Fit::new(&x, 3, &y, 1);
    let net = fit().categories(0, &["air", "水", "oil"]).run(&options);
    let net = net.unwrap();

    assert_eq!([0, 1].map(|i| net.category_count(i).unwrap()), [3, 0]);
    assert_eq!(net.category_label(0, 1).unwrap(), "水");
    assert_eq!(net.category_index(0, "水").unwrap(), 1);
    let at = |fluid, heading| {
        let mut y = [0.0];
        net.apply(&[fluid, f64::NAN, heading], &mut y).unwrap();
        y[0]
    };
    assert!((at(1.0, 60.0) - 5.5).abs() < 0.05);
    assert_eq!(at(1.0, 60.0), at(1.0, -300.0));
    assert!(at(3.0, 60.0).is_nan());

    refused(net.category_index(0, "tar"), ErrorKind::InvalidData, "tar");
    refused(net.category_count(3), ErrorKind::InvalidArgument, "3");
    let result = fit().categories(0, &["a\0b"]).run(&options);
    refused(result, ErrorKind::InvalidArgument, "NUL");
}

/// The data fall in the middle, so only the guarantee keeps the model from falling.
#[test]
fn a_fit_keeps_its_shape() {
    let x: Vec<f64> = (1..=60)
        .flat_map(|i| [f64::from(i) / 10.0, f64::from(i * i).sin()])
        .collect();
    let mut y: Vec<f64> = x
        .chunks(2)
        .map(|x| x[0] + 2.0 * x[0].sin() - x[1])
        .collect();
    let options = short_run()
        .set("hidden", [4])
        .set("increasing", [true, false])
        .set("decreasing", [false, true]);
    let net = Fit::new(&x, 2, &y, 1).run(&options).unwrap();
    let mut slopes = [0.0; 120];
    net.jacobian(&x, &mut y, &mut slopes).unwrap();
    assert!(slopes.chunks(2).all(|row| row[0] >= 0.0 && row[1] <= 0.0));
    assert!(slopes.iter().any(|&slope| slope > 1.0));
}

#[test]
fn error_bars_and_support() {
    let x: Vec<f64> = (1..=120)
        .map(|row| f64::from(row) / 120.0 + f64::from(row % 2 * 4))
        .collect();
    let noise = (1..).map(|row| 0.1 * f64::from(row * row).sin());
    let y: Vec<f64> = x.iter().zip(noise).map(|(x, noise)| x + noise).collect();
    let options = Options::new().set("hidden", [2]).set("effort", 0.02);
    let net = Fit::new(&x, 1, &y, 1).run(&options).unwrap();

    let [mut deviations, mut low, mut high] = [[0.0f64; 2]; 3];
    net.std(&[0.5, 4.5], &mut deviations).unwrap();
    net.interval(&[0.5, 4.5], 0.9, &mut low, &mut high).unwrap();
    assert!((deviations[1] - 0.07).abs() < 0.03);
    assert!((low[1] - 4.4).abs() < 0.05 && (high[1] - 4.6).abs() < 0.05);
    assert!(net.in_support(&[4.5]).unwrap() && !net.in_support(&[2.5f32]).unwrap());

    let invalid = ErrorKind::InvalidArgument;
    refused(
        net.interval(&[0.5, 4.5], 90.0, &mut low, &mut high),
        invalid,
        "level is 90",
    );
    refused(
        net.interval(&[0.5, 4.5], 0.9, &mut low, &mut [0.0]),
        invalid,
        "high",
    );
    refused(net.std(&[0.5], &mut deviations), invalid, "deviations");
    let unsupported = ErrorKind::Unsupported;
    refused(
        network().std(&[0.0; 3], &mut deviations),
        unsupported,
        "no error bars",
    );
    refused(network().in_support(&[0.0; 3]), unsupported, "support");
}
