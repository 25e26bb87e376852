use std::os::raw::c_char;

use crate::sys::*;

/// `f64` or `f32`: the precision in which a call computes.
pub trait Real: Copy + Calls {}
impl Real for f64 {}
impl Real for f32 {}

/// The library's functions for one precision. No other crate can name this, so none can add a type.
pub trait Calls: Sized {
    const APPLY: Apply<Self>;
    const JACOBIAN: Jacobian<Self>;
    const SOLVE: Solve<Self>;
    const IN_DOMAIN: Locate<Self>;
    const STD: Apply<Self>;
    const INTERVAL: Interval<Self>;
    const IN_SUPPORT: Locate<Self>;
    const REGION: Locate<Self>;
    const GRAD: Grad<Self>;
    const DATA_SET: DataSet<Self>;
}

type Apply<T> = unsafe extern "C" fn(*const uat_model, *const T, i64, *mut T) -> i32;
type Jacobian<T> = unsafe extern "C" fn(*const uat_model, *const T, i64, *mut T, *mut T) -> i32;
type Solve<T> = unsafe extern "C" fn(
    *const uat_model,
    *const T,
    *const T,
    i64,
    *const i64,
    *const i64,
    i64,
    *const f64,
    *mut T,
    *mut i32,
) -> i32;
type Interval<T> =
    unsafe extern "C" fn(*const uat_model, *const T, i64, f64, *mut T, *mut T) -> i32;
type Locate<T> = unsafe extern "C" fn(*const uat_model, *const T, i64, *mut i32) -> i32;
type Grad<T> = unsafe extern "C" fn(
    *const uat_model,
    *const T,
    *const T,
    i64,
    *const uat_options,
    *mut f64,
    *mut f64,
) -> i32;
type DataSet<T> =
    unsafe extern "C" fn(*mut uat_data, *const c_char, *const T, i64, i64, i64) -> i32;

impl Calls for f64 {
    const APPLY: Apply<Self> = uat_apply;
    const JACOBIAN: Jacobian<Self> = uat_jacobian;
    const SOLVE: Solve<Self> = uat_solve;
    const IN_DOMAIN: Locate<Self> = uat_in_domain;
    const STD: Apply<Self> = uat_std;
    const INTERVAL: Interval<Self> = uat_interval;
    const IN_SUPPORT: Locate<Self> = uat_in_support;
    const REGION: Locate<Self> = uat_region;
    const GRAD: Grad<Self> = uat_grad;
    const DATA_SET: DataSet<Self> = uat_data_set;
}

impl Calls for f32 {
    const APPLY: Apply<Self> = uat_apply_f32;
    const JACOBIAN: Jacobian<Self> = uat_jacobian_f32;
    const SOLVE: Solve<Self> = uat_solve_f32;
    const IN_DOMAIN: Locate<Self> = uat_in_domain_f32;
    const STD: Apply<Self> = uat_std_f32;
    const INTERVAL: Interval<Self> = uat_interval_f32;
    const IN_SUPPORT: Locate<Self> = uat_in_support_f32;
    const REGION: Locate<Self> = uat_region_f32;
    const GRAD: Grad<Self> = uat_grad_f32;
    const DATA_SET: DataSet<Self> = uat_data_set_f32;
}
