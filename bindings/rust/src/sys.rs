//! The part of uat.h that the crate calls.
#![allow(non_camel_case_types)]

use std::os::raw::{c_char, c_void};

#[repr(C)]
pub struct uat_model([u8; 0]);
#[repr(C)]
pub struct uat_options([u8; 0]);
#[repr(C)]
pub struct uat_data([u8; 0]);
#[repr(C)]
pub struct uat_approximation([u8; 0]);
#[repr(C)]
pub struct uat_progress([u8; 0]);

pub type uat_function_callback = unsafe extern "C" fn(
    user: *mut c_void,
    x: *const f64,
    rows: i64,
    y: *mut f64,
    jacobians: *mut f64,
) -> i32;
pub type uat_regions_callback =
    unsafe extern "C" fn(user: *mut c_void, x: *const f64, rows: i64, labels: *mut i32) -> i32;
pub type uat_progress_callback =
    unsafe extern "C" fn(user: *mut c_void, progress: *const uat_progress) -> i32;

extern "C" {
    pub fn uat_last_error() -> *const c_char;
    pub fn uat_create(
        widths: *const i64,
        count: i64,
        options: *const uat_options,
        model: *mut *mut uat_model,
    ) -> i32;
    pub fn uat_destroy(model: *mut uat_model);
    pub fn uat_copy(model: *const uat_model, copy: *mut *mut uat_model) -> i32;
    pub fn uat_apply(model: *const uat_model, x: *const f64, rows: i64, y: *mut f64) -> i32;
    pub fn uat_apply_f32(model: *const uat_model, x: *const f32, rows: i64, y: *mut f32) -> i32;
    pub fn uat_grad(
        model: *const uat_model,
        x: *const f64,
        target: *const f64,
        rows: i64,
        options: *const uat_options,
        loss: *mut f64,
        gradient: *mut f64,
    ) -> i32;
    pub fn uat_grad_f32(
        model: *const uat_model,
        x: *const f32,
        target: *const f32,
        rows: i64,
        options: *const uat_options,
        loss: *mut f64,
        gradient: *mut f64,
    ) -> i32;
    pub fn uat_sgd_step(
        model: *mut uat_model,
        gradient: *const f64,
        learning_rate: f64,
        momentum: f64,
        velocity: *mut f64,
    ) -> i32;
    pub fn uat_jacobian(
        model: *const uat_model,
        x: *const f64,
        rows: i64,
        y: *mut f64,
        jacobian: *mut f64,
    ) -> i32;
    pub fn uat_jacobian_f32(
        model: *const uat_model,
        x: *const f32,
        rows: i64,
        y: *mut f32,
        jacobian: *mut f32,
    ) -> i32;
    pub fn uat_in_domain(
        model: *const uat_model,
        x: *const f64,
        rows: i64,
        inside: *mut i32,
    ) -> i32;
    pub fn uat_in_domain_f32(
        model: *const uat_model,
        x: *const f32,
        rows: i64,
        inside: *mut i32,
    ) -> i32;
    pub fn uat_std(model: *const uat_model, x: *const f64, rows: i64, deviations: *mut f64) -> i32;
    pub fn uat_solve(
        model: *const uat_model,
        target: *const f64,
        start: *const f64,
        rows: i64,
        unknowns: *const i64,
        outputs: *const i64,
        count: i64,
        tolerance: *const f64,
        x: *mut f64,
        solved: *mut i32,
    ) -> i32;
    pub fn uat_solve_f32(
        model: *const uat_model,
        target: *const f32,
        start: *const f32,
        rows: i64,
        unknowns: *const i64,
        outputs: *const i64,
        count: i64,
        tolerance: *const f64,
        x: *mut f32,
        solved: *mut i32,
    ) -> i32;
    pub fn uat_jacobian_bounds(
        model: *const uat_model,
        lower: *const f64,
        upper: *const f64,
        options: *const uat_options,
        low: *mut f64,
        high: *mut f64,
        gap: *mut f64,
        lowest_point: *mut f64,
        highest_point: *mut f64,
    ) -> i32;
    pub fn uat_interval(
        model: *const uat_model,
        x: *const f64,
        rows: i64,
        level: f64,
        low: *mut f64,
        high: *mut f64,
    ) -> i32;
    pub fn uat_in_support(
        model: *const uat_model,
        x: *const f64,
        rows: i64,
        inside: *mut i32,
    ) -> i32;
    pub fn uat_std_f32(
        model: *const uat_model,
        x: *const f32,
        rows: i64,
        deviations: *mut f32,
    ) -> i32;
    pub fn uat_interval_f32(
        model: *const uat_model,
        x: *const f32,
        rows: i64,
        level: f64,
        low: *mut f32,
        high: *mut f32,
    ) -> i32;
    pub fn uat_in_support_f32(
        model: *const uat_model,
        x: *const f32,
        rows: i64,
        inside: *mut i32,
    ) -> i32;
    pub fn uat_region(model: *const uat_model, x: *const f64, rows: i64, labels: *mut i32) -> i32;
    pub fn uat_region_f32(
        model: *const uat_model,
        x: *const f32,
        rows: i64,
        labels: *mut i32,
    ) -> i32;
    pub fn uat_piece_count(model: *const uat_model) -> i64;
    pub fn uat_data_create(data: *mut *mut uat_data) -> i32;
    pub fn uat_data_destroy(data: *mut uat_data);
    pub fn uat_data_set(
        data: *mut uat_data,
        name: *const c_char,
        values: *const f64,
        rows: i64,
        columns: i64,
        stride: i64,
    ) -> i32;
    pub fn uat_data_set_f32(
        data: *mut uat_data,
        name: *const c_char,
        values: *const f32,
        rows: i64,
        columns: i64,
        stride: i64,
    ) -> i32;
    pub fn uat_data_set_categories(
        data: *mut uat_data,
        input: i64,
        labels: *const *const c_char,
        count: i64,
    ) -> i32;
    pub fn uat_category_count(model: *const uat_model, input: i64) -> i64;
    pub fn uat_category_label(
        model: *const uat_model,
        input: i64,
        index: i64,
        buffer: *mut c_char,
        capacity: i64,
        length: *mut i64,
    ) -> i32;
    pub fn uat_category_index(
        model: *const uat_model,
        input: i64,
        label: *const c_char,
        index: *mut i64,
    ) -> i32;
    pub fn uat_fit(
        data: *const uat_data,
        start: *const uat_model,
        options: *const uat_options,
        model: *mut *mut uat_model,
    ) -> i32;
    pub fn uat_approximation_create(
        lower: *const f64,
        upper: *const f64,
        inputs: i64,
        outputs: i64,
        options: *const uat_options,
        approximation: *mut *mut uat_approximation,
    ) -> i32;
    pub fn uat_approximation_destroy(approximation: *mut uat_approximation);
    pub fn uat_approximation_set_regions(
        approximation: *mut uat_approximation,
        regions: uat_regions_callback,
        user: *mut c_void,
    ) -> i32;
    pub fn uat_approximation_set_start(
        approximation: *mut uat_approximation,
        start: *const uat_model,
    ) -> i32;
    pub fn uat_approximate(
        approximation: *mut uat_approximation,
        function: uat_function_callback,
        user: *mut c_void,
        model: *mut *mut uat_model,
    ) -> i32;
    pub fn uat_options_set_progress(
        options: *mut uat_options,
        callback: uat_progress_callback,
        user: *mut c_void,
    ) -> i32;
    pub fn uat_progress_get(
        progress: *const uat_progress,
        stage: *mut *const c_char,
        fraction: *mut f64,
        seconds: *mut f64,
        error: *mut f64,
    ) -> i32;
    pub fn uat_report_int(model: *const uat_model, name: *const c_char, value: *mut i64) -> i32;
    pub fn uat_report_double(model: *const uat_model, name: *const c_char, value: *mut f64) -> i32;
    pub fn uat_report_doubles(
        model: *const uat_model,
        name: *const c_char,
        values: *mut f64,
        capacity: i64,
        count: *mut i64,
    ) -> i32;
    pub fn uat_report_string(
        model: *const uat_model,
        name: *const c_char,
        buffer: *mut c_char,
        capacity: i64,
        length: *mut i64,
    ) -> i32;
    pub fn uat_report_json(
        model: *const uat_model,
        buffer: *mut c_char,
        capacity: i64,
        length: *mut i64,
    ) -> i32;
    pub fn uat_save(model: *const uat_model, path: *const c_char) -> i32;
    pub fn uat_load(path: *const c_char, model: *mut *mut uat_model) -> i32;
    pub fn uat_options_create(options: *mut *mut uat_options) -> i32;
    pub fn uat_options_destroy(options: *mut uat_options);
    pub fn uat_options_set_int(options: *mut uat_options, name: *const c_char, value: i64) -> i32;
    pub fn uat_options_set_double(
        options: *mut uat_options,
        name: *const c_char,
        value: f64,
    ) -> i32;
    pub fn uat_options_set_string(
        options: *mut uat_options,
        name: *const c_char,
        value: *const c_char,
    ) -> i32;
    pub fn uat_options_set_ints(
        options: *mut uat_options,
        name: *const c_char,
        values: *const i64,
        count: i64,
    ) -> i32;
    pub fn uat_options_set_doubles(
        options: *mut uat_options,
        name: *const c_char,
        values: *const f64,
        count: i64,
    ) -> i32;
    pub fn uat_input_count(model: *const uat_model) -> i64;
    pub fn uat_output_count(model: *const uat_model) -> i64;
    pub fn uat_parameter_count(model: *const uat_model) -> i64;
    pub fn uat_get_parameters(model: *const uat_model, parameters: *mut f64) -> i32;
    pub fn uat_set_parameters(model: *mut uat_model, parameters: *const f64) -> i32;
    pub fn uat_set_num_threads(threads: i64) -> i32;
}
