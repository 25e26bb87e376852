//! See evaluate.c.

use std::{env, error::Error, io};

use uat::{Network, Real};

fn print<T: Real + Default + Into<f64>>(net: &Network, x: &[T]) -> uat::Result<()> {
    let (mut y, mut jacobian) = ([T::default(); 14], [T::default(); 42]);
    net.jacobian(x, &mut y.clone(), &mut jacobian)?;
    net.apply(x, &mut y)?;
    for value in y.into_iter().chain(jacobian) {
        println!("{:e}", value.into());
    }
    Ok(())
}

fn print_uncertainties<T: Real + Default + Into<f64>>(
    net: &Network,
    x: &[T],
    level: f64,
) -> uat::Result<()> {
    let [mut deviations, mut low, mut high] = [[T::default(); 14]; 3];
    net.std(x, &mut deviations)?;
    net.interval(x, level, &mut low, &mut high)?;
    for value in [deviations, low, high].concat() {
        println!("{:e}", value.into());
    }
    for row in x.chunks(3) {
        println!("{}", i32::from(net.in_support(row)?));
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let net = Network::load(env::args().nth(1).ok_or("no model")?)?;
    let mut x = Vec::<f64>::new();
    for line in io::stdin().lines() {
        x.push(line?.parse()?);
    }
    let x32: Vec<f32> = x.iter().map(|&x| x as f32).collect();
    print(&net, &x)?;
    print(&net, &x32)?;
    for row in x.chunks(3) {
        println!("{}", net.region(row)?);
    }
    for row in x.chunks(3) {
        println!("{}", i32::from(net.in_domain(row)?));
    }
    println!("{}", net.piece_count());
    if let Some(level) = env::args().nth(2) {
        print_uncertainties(&net, &x, level.parse()?)?;
        print_uncertainties(&net, &x32, level.parse()?)?;
    }
    Ok(())
}
