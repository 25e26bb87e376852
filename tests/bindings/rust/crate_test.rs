use std::ops::ControlFlow::{self, Break, Continue};
use std::os::raw::c_void;
use std::{env, fs, panic, process, ptr, thread};

use uat::{Approximation, ErrorKind, Fit, Network, Options, System};

fn network() -> Network {
    Network::new(&[3, 5, 2], &Options::new().set("activation", "tanh")).unwrap()
}

fn value(net: &Network) -> [f64; 2] {
    let mut y = [0.0; 2];
    net.apply(&[0.1, 0.2, 0.3], &mut y).unwrap();
    y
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
fn files_and_clones_are_independent_copies() {
    let path = env::temp_dir().join(format!("uat-rust-{}.safetensors", process::id()));
    let mut net = network();
    net.save(&path).unwrap();
    let (clone, loaded, before) = (net.clone(), Network::load(&path).unwrap(), value(&net));
    fs::remove_file(&path).unwrap();
    net.set_parameters(&[0.0; 30]).unwrap();
    assert_eq!(
        [value(&net), value(&clone), value(&loaded)],
        [[0.0; 2], before, before]
    );
    refused(Network::load(&path), ErrorKind::FileNotFound, "uat-rust-");
}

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
fn bad_arguments_are_named() {
    let (mut net, invalid) = (network(), ErrorKind::InvalidArgument);
    refused(
        net.apply(&[0.0; 4], &mut [0.0; 2]),
        invalid,
        "x has 4 values",
    );
    refused(
        net.apply(&[0f32; 6], &mut [0.0; 2]),
        invalid,
        "y has 2 values, but must have 4",
    );
    refused(
        net.jacobian(&[0.0; 3], &mut [0.0; 2], &mut [0.0; 5]),
        invalid,
        "must have 6",
    );
    refused(net.in_domain(&[0.0; 2]), invalid, "must have 3");
    refused(
        net.grad(&[0.0; 3], &[0.0; 2], &mut [], &Options::new()),
        invalid,
        "gradient",
    );
    refused(
        net.sgd_step(&[0.0; 30], 0.1, 0.9, Some(&mut [0.0])),
        invalid,
        "velocity",
    );
    refused(
        net.set_parameters(&[f64::NAN; 30]),
        ErrorKind::InvalidData,
        "parameters",
    );
    refused(net.report().double("max_error"), invalid, "report");
    refused(net.save("a\0b"), invalid, "NUL");
    refused(
        Network::new(&[1, 1], &Options::new().set("sed", 1)),
        invalid,
        "seed",
    );
    refused(
        Fit::new(&[0.0; 4], 0, &[0.0; 4], 1).run(&short_run()),
        invalid,
        "rows of 0",
    );
    refused(
        Fit::new(&[0.0; 4], 1, &[0.0; 3], 1).run(&short_run()),
        invalid,
        "rows",
    );
    refused(
        Approximation::new(&[0.0], &[], 1).run(&Options::new(), sine),
        invalid,
        "upper",
    );
    refused(uat::set_num_threads(100_000), invalid, "100000");
    net.apply::<f64>(&[], &mut []).unwrap();
}

#[test]
fn threads_share_a_network_and_pass_on_errors() {
    let net = network();
    thread::scope(|scope| {
        let others = [scope.spawn(|| value(&net)), scope.spawn(|| value(&net))];
        assert_eq!(others.map(|other| other.join().unwrap()), [value(&net); 2]);
    });
    let error = thread::spawn(move || net.apply(&[0.0], &mut []))
        .join()
        .unwrap()
        .unwrap_err();
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
}

#[test]
fn gradients_and_steps_match_a_closed_form() {
    let mut net = Network::new(&[1, 1], &Options::new()).unwrap();
    net.set_parameters(&[3.0]).unwrap();
    let (mut gradient, mut velocity) = ([0.0], [10.0]);
    let loss = net.grad(
        &[2f32],
        &[1.0],
        &mut gradient,
        &Options::new().set("loss", "mae"),
    );
    assert_eq!((loss.unwrap(), gradient), (5.0, [2.0]));
    let loss = net.grad(&[2.0], &[1.0], &mut gradient, &Options::new());
    assert_eq!((loss.unwrap(), gradient), (25.0, [20.0]));
    net.sgd_step(&gradient, 0.125, 0.5, Some(&mut velocity))
        .unwrap();
    net.sgd_step(&gradient, 0.25, 0.0, None).unwrap();
    assert_eq!(
        (velocity, net.parameters().unwrap()),
        ([25.0], vec![-5.125])
    );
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

/// tests/python/piece_models.py draws the file's tree.
#[test]
fn a_saved_model_of_pieces_evaluates() {
    let path = env::temp_dir().join(format!("uat-rust-pieces-{}.safetensors", process::id()));
    Network::load("../../tests/python/files/format-2.safetensors")
        .unwrap()
        .save(&path)
        .unwrap();
    let net = Network::load(&path).unwrap();
    fs::remove_file(&path).unwrap();
    let (inside, outside) = ([0.7, 0.9, 1.35], [0.7f32, 0.9, 1.36]);
    assert_eq!([net.clone().piece_count(), network().piece_count()], [3, 1]);
    assert_eq!(format!("{net:?}"), "Network { inputs: 3, outputs: 2, .. }");
    assert_eq!(
        [net.region(&inside).unwrap(), net.region(&outside).unwrap()],
        [4, -7]
    );
    assert!(net.in_domain(&inside).unwrap() && !net.in_domain(&outside).unwrap());
    let (mut y, mut jacobian) = ([0.0; 2], [0.0; 6]);
    net.jacobian(&outside, &mut y, &mut jacobian).unwrap();
    assert!(y.iter().chain(&jacobian).all(|value| value.is_nan()));
    assert!(net.report().warnings().unwrap().is_empty());
    refused(
        net.region(&[0.0]),
        ErrorKind::InvalidArgument,
        "must have 3",
    );
    refused(net.parameters(), ErrorKind::Unsupported, "pieces");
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
fn a_hosts_interrupt_has_its_kind() {
    type Interrupt = extern "C" fn(*mut c_void) -> i32;
    extern "C" {
        fn uat_set_interrupt_callback(callback: Option<Interrupt>, user: *mut c_void) -> i32;
    }
    extern "C" fn stop(_user: *mut c_void) -> i32 {
        1
    }
    let net = Network::new(&[1, 2, 1], &Options::new()).unwrap();
    // Too few rows for another thread, which would not ask.
    let x = [0.0; 100];
    // SAFETY: the callback is static, and ignores its pointer.
    unsafe { uat_set_interrupt_callback(Some(stop), ptr::null_mut()) };
    let result = net.grad(&x, &x, &mut [0.0; 6], &Options::new());
    unsafe { uat_set_interrupt_callback(None, ptr::null_mut()) };
    refused(result, ErrorKind::Interrupted, "interrupt");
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

#[test]
fn solving_and_limits_on_the_slopes() {
    let net = network();
    let (target, mut x) = (value(&net), [0.1, 0.2, 0.0]);
    let system = System::new(&[2]).outputs(&[1]);
    assert!(net.solve(&system, &target[1..], &mut x).unwrap());
    assert!((x[2] - 0.3).abs() < 1e-9);
    let mut rows = [0.1f32, 0.2, 0.0, 0.1, 0.2, 0.0];
    let loose = system.clone().tolerance(&[1e-6]);
    let solved = net.solve_rows(&loose, &[target[1] as f32, 9.0], &mut rows);
    assert_eq!(solved.unwrap(), [true, false]);
    refused(
        net.solve(&system, &target, &mut x),
        ErrorKind::InvalidArgument,
        "target",
    );
    let uneven = System::new(&[0, 1]).outputs(&[1]);
    refused(
        net.solve(&uneven, &target, &mut x),
        ErrorKind::InvalidArgument,
        "outputs",
    );

    let options = Options::new().set("max_boxes", 100);
    let bounds = net.jacobian_bounds(&[0.0; 3], &[1.0; 3], &options).unwrap();
    let mut slopes = [0.0; 6];
    net.jacobian(&x, &mut [0.0; 2], &mut slopes).unwrap();
    assert!((0..6).all(|at| bounds.low[at] < slopes[at] && slopes[at] < bounds.high[at]));
}
