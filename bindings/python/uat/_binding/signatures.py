"""The ctypes signature of every function in uat.h. A test holds this table to the header."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int32,
    c_int64,
    c_void_p,
    py_object,
)
from typing import Any

STATUS = object()  # an int32 result that raises when it is negative
HANDLE = c_void_p
NEW_HANDLE = POINTER(c_void_p)
DOUBLES = POINTER(c_double)
FLOATS = POINTER(c_float)
INT32S = POINTER(c_int32)
INT64S = POINTER(c_int64)
TEXTS = POINTER(c_char_p)
TEXT_OUT = (POINTER(c_char), c_int64, INT64S)  # buffer, capacity, length
SYSTEM = (INT64S, INT64S, c_int64, DOUBLES)  # unknowns, outputs, count, tolerance
PROGRESS_CALLBACK = CFUNCTYPE(c_int32, py_object, c_void_p)  # the user pointer is a Python object
INTERRUPT_CALLBACK = CFUNCTYPE(c_int32, py_object)
SUM_CALLBACK = CFUNCTYPE(c_int32, c_void_p, DOUBLES, c_int64)
FUNCTION_CALLBACK = CFUNCTYPE(c_int32, c_void_p, DOUBLES, c_int64, DOUBLES, DOUBLES)
REGIONS_CALLBACK = CFUNCTYPE(c_int32, c_void_p, DOUBLES, c_int64, INT32S)

# name: (result, arguments...)
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "uat_last_error": (c_char_p,),
    "uat_status_message": (c_char_p, c_int32),
    # Creating, evaluating and training
    "uat_create": (STATUS, INT64S, c_int64, HANDLE, NEW_HANDLE),
    "uat_destroy": (None, HANDLE),
    "uat_copy": (STATUS, HANDLE, NEW_HANDLE),
    "uat_apply": (STATUS, HANDLE, DOUBLES, c_int64, DOUBLES),
    "uat_apply_f32": (STATUS, HANDLE, FLOATS, c_int64, FLOATS),
    "uat_grad": (STATUS, HANDLE, DOUBLES, DOUBLES, c_int64, HANDLE, DOUBLES, DOUBLES),
    "uat_grad_f32": (STATUS, HANDLE, FLOATS, FLOATS, c_int64, HANDLE, DOUBLES, DOUBLES),
    "uat_vjp": (STATUS, HANDLE, DOUBLES, DOUBLES, c_int64, DOUBLES, DOUBLES),
    "uat_vjp_f32": (STATUS, HANDLE, FLOATS, FLOATS, c_int64, DOUBLES, FLOATS),
    "uat_sgd_step": (STATUS, HANDLE, DOUBLES, c_double, c_double, DOUBLES),
    # Derivatives with respect to the inputs
    "uat_jacobian": (STATUS, HANDLE, DOUBLES, c_int64, DOUBLES, DOUBLES),
    "uat_jacobian_f32": (STATUS, HANDLE, FLOATS, c_int64, FLOATS, FLOATS),
    "uat_hessian": (STATUS, HANDLE, DOUBLES, c_int64, DOUBLES),
    "uat_hessian_f32": (STATUS, HANDLE, FLOATS, c_int64, FLOATS),
    "uat_in_domain": (STATUS, HANDLE, DOUBLES, c_int64, INT32S),
    "uat_in_domain_f32": (STATUS, HANDLE, FLOATS, c_int64, INT32S),
    "uat_in_support": (STATUS, HANDLE, DOUBLES, c_int64, INT32S),
    "uat_in_support_f32": (STATUS, HANDLE, FLOATS, c_int64, INT32S),
    # Solving
    "uat_solve": (STATUS, HANDLE, DOUBLES, DOUBLES, c_int64, *SYSTEM, DOUBLES, INT32S),
    "uat_solve_f32": (STATUS, HANDLE, FLOATS, FLOATS, c_int64, *SYSTEM, FLOATS, INT32S),
    # Models of pieces
    "uat_region": (STATUS, HANDLE, DOUBLES, c_int64, INT32S),
    "uat_region_f32": (STATUS, HANDLE, FLOATS, c_int64, INT32S),
    "uat_piece_count": (c_int64, HANDLE),
    "uat_piece_index": (STATUS, HANDLE, DOUBLES, c_int64, INT32S),
    # Fitting a table
    "uat_data_create": (STATUS, NEW_HANDLE),
    "uat_data_destroy": (None, HANDLE),
    "uat_data_set": (STATUS, HANDLE, c_char_p, DOUBLES, c_int64, c_int64, c_int64),
    "uat_data_set_f32": (STATUS, HANDLE, c_char_p, FLOATS, c_int64, c_int64, c_int64),
    "uat_fit": (STATUS, HANDLE, HANDLE, HANDLE, NEW_HANDLE),
    "uat_fit_epoch": (STATUS, HANDLE, HANDLE, HANDLE, DOUBLES, DOUBLES),
    "uat_data_set_ranks": (STATUS, HANDLE, c_int64, c_int64, SUM_CALLBACK, c_void_p),
    # Approximating a function
    "uat_approximation_create": (STATUS, DOUBLES, DOUBLES, c_int64, c_int64, HANDLE, NEW_HANDLE),
    "uat_approximation_destroy": (None, HANDLE),
    "uat_approximation_set_regions": (STATUS, HANDLE, REGIONS_CALLBACK, c_void_p),
    "uat_approximation_set_start": (STATUS, HANDLE, HANDLE),
    "uat_approximate": (STATUS, HANDLE, FUNCTION_CALLBACK, c_void_p, NEW_HANDLE),
    "uat_approximation_ask": (STATUS, HANDLE, DOUBLES, c_int64, INT64S),
    "uat_approximation_ask_at_most": (STATUS, HANDLE, DOUBLES, c_int64, INT64S),
    "uat_approximation_wants_labels": (c_int32, HANDLE),
    "uat_approximation_tell_labels": (STATUS, HANDLE, INT32S, c_int64),
    "uat_approximation_tell": (STATUS, HANDLE, DOUBLES, DOUBLES, c_int64, c_int64),
    "uat_approximation_result": (STATUS, HANDLE, NEW_HANDLE),
    "uat_approximation_add_samples": (STATUS, HANDLE, DOUBLES, DOUBLES, DOUBLES, c_int64, c_int64),
    "uat_approximation_get_samples": (STATUS, HANDLE, *[DOUBLES] * 3, c_int64, INT64S, INT64S),
    # Progress and reports
    "uat_options_set_progress": (STATUS, HANDLE, PROGRESS_CALLBACK, c_void_p),
    "uat_progress_get": (STATUS, HANDLE, TEXTS, DOUBLES, DOUBLES, DOUBLES),
    "uat_progress_model": (STATUS, HANDLE, NEW_HANDLE),
    "uat_report_int": (STATUS, HANDLE, c_char_p, INT64S),
    "uat_report_double": (STATUS, HANDLE, c_char_p, DOUBLES),
    "uat_report_doubles": (STATUS, HANDLE, c_char_p, DOUBLES, c_int64, INT64S),
    "uat_report_string": (STATUS, HANDLE, c_char_p, *TEXT_OUT),
    "uat_report_json": (STATUS, HANDLE, *TEXT_OUT),
    # Seeing inside a network
    "uat_compose": (STATUS, HANDLE, HANDLE, NEW_HANDLE),
    "uat_hidden_values": (STATUS, HANDLE, c_int64, DOUBLES, c_int64, DOUBLES, DOUBLES),
    "uat_linear_regions": (STATUS, HANDLE, c_int64, *[DOUBLES] * 4, HANDLE, NEW_HANDLE),
    "uat_regions_destroy": (None, HANDLE),
    "uat_regions_count": (c_int64, HANDLE),
    "uat_regions_vertex_count": (c_int64, HANDLE),
    "uat_regions_get": (STATUS, HANDLE, INT64S, DOUBLES, DOUBLES, DOUBLES),
    "uat_bounds": (STATUS, HANDLE, DOUBLES, DOUBLES, HANDLE, *[DOUBLES] * 5),
    "uat_jacobian_bounds": (STATUS, HANDLE, DOUBLES, DOUBLES, HANDLE, *[DOUBLES] * 5),
    # Files
    "uat_save": (STATUS, HANDLE, c_char_p),
    "uat_load": (STATUS, c_char_p, NEW_HANDLE),
    "uat_save_bytes": (STATUS, HANDLE, c_void_p, c_int64, INT64S),
    "uat_load_bytes": (STATUS, c_void_p, c_int64, NEW_HANDLE),
    "uat_save_c": (STATUS, HANDLE, c_char_p, c_char_p, HANDLE),
    # Options
    "uat_options_create": (STATUS, NEW_HANDLE),
    "uat_options_destroy": (None, HANDLE),
    "uat_options_set_int": (STATUS, HANDLE, c_char_p, c_int64),
    "uat_options_set_double": (STATUS, HANDLE, c_char_p, c_double),
    "uat_options_set_string": (STATUS, HANDLE, c_char_p, c_char_p),
    "uat_options_set_ints": (STATUS, HANDLE, c_char_p, INT64S, c_int64),
    "uat_options_set_doubles": (STATUS, HANDLE, c_char_p, DOUBLES, c_int64),
    "uat_options_describe": (STATUS, *TEXT_OUT),
    # Reading and changing a model
    "uat_input_count": (c_int64, HANDLE),
    "uat_output_count": (c_int64, HANDLE),
    "uat_layer_count": (c_int64, HANDLE),
    "uat_parameter_count": (c_int64, HANDLE),
    "uat_get_widths": (STATUS, HANDLE, INT64S),
    "uat_get_parameters": (STATUS, HANDLE, DOUBLES),
    "uat_set_parameters": (STATUS, HANDLE, DOUBLES),
    "uat_get_layer": (STATUS, HANDLE, c_int64, DOUBLES, DOUBLES, INT32S),
    "uat_get_activation": (STATUS, HANDLE, c_int64, *TEXT_OUT),
    "uat_get_input_scaling": (STATUS, HANDLE, DOUBLES, DOUBLES, INT32S),
    "uat_set_input_scaling": (STATUS, HANDLE, DOUBLES, DOUBLES, INT32S),
    "uat_get_output_scaling": (STATUS, HANDLE, DOUBLES, DOUBLES, INT32S),
    "uat_set_output_scaling": (STATUS, HANDLE, DOUBLES, DOUBLES, INT32S),
    "uat_get_domain": (STATUS, HANDLE, DOUBLES, DOUBLES),
    "uat_set_domain": (STATUS, HANDLE, DOUBLES, DOUBLES),
    "uat_std": (STATUS, HANDLE, DOUBLES, c_int64, DOUBLES),
    "uat_std_f32": (STATUS, HANDLE, FLOATS, c_int64, FLOATS),
    "uat_interval": (STATUS, HANDLE, DOUBLES, c_int64, c_double, DOUBLES, DOUBLES),
    "uat_interval_f32": (STATUS, HANDLE, FLOATS, c_int64, c_double, FLOATS, FLOATS),
    "uat_category_count": (c_int64, HANDLE, c_int64),
    "uat_category_label": (STATUS, HANDLE, c_int64, c_int64, *TEXT_OUT),
    "uat_category_index": (STATUS, HANDLE, c_int64, c_char_p, INT64S),
    "uat_data_set_categories": (STATUS, HANDLE, c_int64, TEXTS, c_int64),
    "uat_get_input_name": (STATUS, HANDLE, c_int64, *TEXT_OUT),
    "uat_set_input_names": (STATUS, HANDLE, TEXTS, c_int64),
    "uat_get_output_name": (STATUS, HANDLE, c_int64, *TEXT_OUT),
    "uat_set_output_names": (STATUS, HANDLE, TEXTS, c_int64),
    "uat_get_notes": (STATUS, HANDLE, *TEXT_OUT),
    "uat_set_notes": (STATUS, HANDLE, c_char_p),
    "uat_describe": (STATUS, HANDLE, *TEXT_OUT),
    # Threads and the build
    "uat_configure": (STATUS, HANDLE, HANDLE),
    "uat_set_num_threads": (STATUS, c_int64),
    "uat_get_num_threads": (c_int64,),
    "uat_set_interrupt_callback": (STATUS, INTERRUPT_CALLBACK, c_void_p),
    "uat_version": (c_char_p,),
    "uat_build_info": (STATUS, *TEXT_OUT),
}
