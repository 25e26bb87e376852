//! Owning, evaluating, training and solving a network.

use std::os::raw::c_void;
use std::{env, fs, process, ptr, thread};

use uat::{Approximation, ErrorKind, Fit, Network, Options, System};

use crate::{network, refused, short_run, sine};

fn value(net: &Network) -> [f64; 2] {
    let mut y = [0.0; 2];
    net.apply(&[0.1, 0.2, 0.3], &mut y).unwrap();
    y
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
