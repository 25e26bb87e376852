/* uat: small, accurate, differentiable networks. This header is the contract and its reference.
 *
 * Rules that hold for every call:
 *
 * - Arrays are row-major with contiguous rows and need only their element's alignment. The caller
 *   owns them, and outputs must not overlap inputs. An array of no elements may be NULL.
 * - Layers, rows and columns count from 0, in arguments and in messages. Text is UTF-8.
 * - Any number of threads may use a const object at once. A call that takes a non-const object
 *   needs it to itself.
 * - A call that fails leaves its objects as they were, sets output handles to NULL, and puts the
 *   cause in uat_last_error. Any call may fail with UAT_INVALID_ARGUMENT for a NULL pointer, a
 *   negative size or an index out of range, and any that allocates with UAT_OUT_OF_MEMORY. Other
 *   errors are listed with each call.
 * - A call that returns text takes (buffer, capacity, length). It stores the text's size in bytes,
 *   without the final NUL, in *length unless that is NULL. With a NULL buffer it does no more;
 *   otherwise it copies the text and a NUL, or fails if they do not fit.
 */
#ifndef UAT_UAT_H
#define UAT_UAT_H

#include <stdint.h>

#define UAT_VERSION_MAJOR 1
#define UAT_VERSION_MINOR 1
#define UAT_VERSION_PATCH 0

#if defined(__GNUC__)
#define UAT_API __attribute__((visibility("default")))
#else
#define UAT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Status ---------------------------------------------------------------------------------- */

/* 0: success. Negative: an error. Positive: a model came back, but the goal was not reached.
 * Every code keeps its number for good. */
typedef int32_t uat_status;

#define UAT_OK 0
#define UAT_TOLERANCE_NOT_MET 1     /* the best model found is less accurate than was asked */
#define UAT_CANCELLED 2             /* a callback stopped the work */
#define UAT_INVALID_ARGUMENT (-1)   /* a pointer, size, shape, name or option breaks a rule */
#define UAT_INVALID_DATA (-2)       /* a value in an array breaks a rule, as a NaN target does */
#define UAT_LIMIT_EXCEEDED (-3)     /* the request is past a stated limit */
#define UAT_OUT_OF_MEMORY (-4)      /* an allocation failed */
#define UAT_FILE_NOT_FOUND (-5)     /* a file, or the folder for one, does not exist */
#define UAT_IO_ERROR (-6)           /* any other failure to read or write a file */
#define UAT_INVALID_FILE (-7)       /* the bytes are damaged, or are no uat model */
#define UAT_UNSUPPORTED (-8)        /* valid, but beyond this version or this kind of network */
#define UAT_DIVERGED (-9)           /* training left the finite numbers */
#define UAT_INTERNAL_ERROR (-10)    /* a fault in uat */
#define UAT_COLLECTIVE_FAILED (-11) /* the sum across ranks failed */
#define UAT_INTERRUPTED (-12)       /* the interrupt callback stopped the call */

/* The message of this thread's latest failure, or "". It names the call, the argument, the value
 * and the rule, and is valid until this thread's next failure. */
UAT_API const char* uat_last_error(void);

/* A short, static description of any status. */
UAT_API const char* uat_status_message(uat_status status);

/* ---- Creating, evaluating and training ------------------------------------------------------- */

/* A network. It has three parts:
 *
 * 1. for each input,  u = (g(x) - shift) / scale, where g is the identity or the logarithm;
 * 2. dense layers,    h = activation(h_before * weights + bias), with weights stored [in, out];
 * 3. for each output, y = g(h * scale + shift), where g is the identity or the exponential.
 *
 * Its parameters are those of part 2. The flat vector runs layer by layer: the weights, row-major,
 * then the bias if the layer has one.
 *
 * That is a plain model. A fit or an approximation can also be asked for a model that is built from
 * several such networks (see uat_region), or that encodes its inputs first (see
 * uat_category_count).
 */
typedef struct uat_model uat_model;

/* Named settings; see uat_options_create. NULL means the defaults. */
typedef struct uat_options uat_options;

#define UAT_MAX_WIDTH 65536
#define UAT_MAX_LAYERS 1024
#define UAT_MAX_PARAMETERS 134217728
/* Up to this width, inputs and outputs included, calls on one row work on the stack. */
#define UAT_MAX_STACK_WIDTH 1024

/* Makes a network with a seeded random start. widths[count] gives the inputs, each hidden layer
 * and the outputs. The defaults are sigmoid and no output bias, so {2, 8, 1} is
 * sigmoid(x*a + b)*c. Free the model with uat_destroy.
 * Options: activation, output_activation, hidden_bias, output_bias, seed.
 * Errors: UAT_LIMIT_EXCEEDED past the UAT_MAX_ limits. */
UAT_API uat_status uat_create(const int64_t* widths, int64_t count, const uat_options* options,
                              uat_model** model);

/* Frees a model. NULL is allowed. */
UAT_API void uat_destroy(uat_model* model);

/* Makes an independent copy, with the settings of uat_configure. Free it with uat_destroy. */
UAT_API uat_status uat_copy(const uat_model* model, uat_model** copy);

/* Evaluates x[rows, inputs] into y[rows, outputs]. A NaN reaches its own row's outputs and no
 * other's. One row takes no allocation, lock, system call or thread-local storage, up to
 * UAT_MAX_STACK_WIDTH. The _f32 form computes in float. */
UAT_API uat_status uat_apply(const uat_model* model, const double* x, int64_t rows, double* y);
UAT_API uat_status uat_apply_f32(const uat_model* model, const float* x, int64_t rows, float* y);

/* Gives the loss against target[rows, outputs], averaged over rows and outputs, and its
 * gradient[parameters]. The default is the squared error, with no factor 1/2. Zero rows give
 * zeros. Either of loss and gradient may be NULL. The _f32 form computes in float and adds up its
 * blocks of rows in double, so that its gradient goes straight to uat_sgd_step.
 * Options: loss, huber_delta.
 * Errors: UAT_INVALID_DATA names a non-finite input or target; UAT_DIVERGED means that finite data
 * gave a non-finite loss or gradient. */
UAT_API uat_status uat_grad(const uat_model* model, const double* x, const double* target,
                            int64_t rows, const uat_options* options, double* loss,
                            double* gradient);
UAT_API uat_status uat_grad_f32(const uat_model* model, const float* x, const float* target,
                                int64_t rows, const uat_options* options, double* loss,
                                double* gradient);

/* The vector-Jacobian product, for a loss of your own. Given output_gradient[rows, outputs], which
 * is d loss / d y, gives parameter_gradient[parameters], summed over rows, and
 * input_gradient[rows, inputs]. Either may be NULL.
 * Errors: as for uat_grad. */
UAT_API uat_status uat_vjp(const uat_model* model, const double* x, const double* output_gradient,
                           int64_t rows, double* parameter_gradient, double* input_gradient);
UAT_API uat_status uat_vjp_f32(const uat_model* model, const float* x, const float* output_gradient,
                               int64_t rows, double* parameter_gradient, float* input_gradient);

/* velocity = momentum*velocity + gradient; parameters -= learning_rate*velocity.
 * The caller owns velocity[parameters], which starts as zeros and may be NULL when momentum is 0.
 * learning_rate is at least 0, and momentum is in [0, 1]. Clears the report.
 * Errors: UAT_INVALID_DATA names a non-finite gradient or velocity; UAT_DIVERGED means that the
 * step would overflow. After either, velocity too is as it was. */
UAT_API uat_status uat_sgd_step(uat_model* model, const double* gradient, double learning_rate,
                                double momentum, double* velocity);

/* ---- Derivatives with respect to the inputs -------------------------------------------------- */

/* Gives y[rows, outputs], unless that is NULL, and the exact jacobian[rows, outputs, inputs], in
 * the user's units. A row whose value is NaN has NaN derivatives. One row is as for uat_apply. */
UAT_API uat_status uat_jacobian(const uat_model* model, const double* x, int64_t rows, double* y,
                                double* jacobian);
UAT_API uat_status uat_jacobian_f32(const uat_model* model, const float* x, int64_t rows, float* y,
                                    float* jacobian);

/* The same for hessian[rows, outputs, inputs, inputs]. */
UAT_API uat_status uat_hessian(const uat_model* model, const double* x, int64_t rows,
                               double* hessian);
UAT_API uat_status uat_hessian_f32(const uat_model* model, const float* x, int64_t rows,
                                   float* hessian);

/* ---- The domain and the support -------------------------------------------------------------- */

/* Sets inside[rows] to 1 for each row in the model's domain, faces included, and to 0 for any
 * other. A row with a NaN is outside, and so is one whose uat_region is negative. The _f32 form
 * rounds the domain to float. Neither allocates. */
UAT_API uat_status uat_in_domain(const uat_model* model, const double* x, int64_t rows,
                                 int32_t* inside);
UAT_API uat_status uat_in_domain_f32(const uat_model* model, const float* x, int64_t rows,
                                     int32_t* inside);

/* Sets inside[rows] to 1 for each row that is near those that the model was fitted to, and to 0 for
 * any other. About 99% of new rows from the same source are inside. A row at which the model has no
 * value is outside. The default fit gives a model this test, and a change to the layers or the
 * scaling removes it. For an approximation that was checked, it is the same as uat_in_domain.
 * Neither form allocates.
 * Errors: UAT_UNSUPPORTED says why the model has no support. */
UAT_API uat_status uat_in_support(const uat_model* model, const double* x, int64_t rows,
                                  int32_t* inside);
UAT_API uat_status uat_in_support_f32(const uat_model* model, const float* x, int64_t rows,
                                      int32_t* inside);

/* ---- Solving --------------------------------------------------------------------------------- */

/* Finds the inputs that give a target. unknowns[count] lists the inputs to find, and outputs[count]
 * the outputs that must equal target[rows, count]. NULL outputs are all of them, in order. Each row
 * of x[rows, inputs] is that of start[rows, inputs], with the unknowns changed. x may be start
 * itself. An unknown stays in the domain, and one that starts as NaN starts in the domain's middle.
 * An angle comes back in the period nearest its start.
 *
 * solved[rows] is 1 where x is in the domain and meets the target, and else 0. The call succeeds
 * either way. An unsolved row holds the nearest point that was found. Its unknowns are NaN if its
 * target is not finite, or if the model had no value at any point that was tried.
 *
 * A target is met to within tolerance[count], in the outputs' units, or to rounding if that is
 * NULL. An approximation has small steps between its pieces. With a NULL tolerance, a target that
 * falls within such a step counts as met if it is missed by no more than the measured error.
 *
 * With one unknown, a continuous model and a target between its values at the domain's two ends,
 * the search always succeeds. With several unknowns it may miss a solution. Where there are several
 * solutions it gives one, usually near the start.
 *
 * One row takes no allocation, lock or system call if count is at most 8 and the model's
 * (inputs + 1)*(outputs + 1) is at most 1024. A row's result does not depend on the other rows. The
 * _f32 form computes in double, at points that are floats.
 * Errors: UAT_INVALID_ARGUMENT for a column that repeats, an unknown that is a category, or a
 * tolerance that is negative or not finite. */
UAT_API uat_status uat_solve(const uat_model* model, const double* target, const double* start,
                             int64_t rows, const int64_t* unknowns, const int64_t* outputs,
                             int64_t count, const double* tolerance, double* x, int32_t* solved);
UAT_API uat_status uat_solve_f32(const uat_model* model, const float* target, const float* start,
                                 int64_t rows, const int64_t* unknowns, const int64_t* outputs,
                                 int64_t count, const double* tolerance, float* x, int32_t* solved);

/* ---- Error bars ------------------------------------------------------------------------------ */

/* Fills deviations[rows, outputs] with the standard deviation of the model's error at each row,
 * noise included. A fit that held rows out has error bars. So has an approximation that was
 * checked, whose deviation is its largest measured error divided by the square root of 3. A change
 * to the layers or the scaling removes them. One row is as for uat_apply.
 * Errors: UAT_UNSUPPORTED says why the model has no error bars. */
UAT_API uat_status uat_std(const uat_model* model, const double* x, int64_t rows,
                           double* deviations);
UAT_API uat_status uat_std_f32(const uat_model* model, const float* x, int64_t rows,
                               float* deviations);

/* Fills low[rows, outputs] and high[rows, outputs], between which the share `level` of new targets
 * will fall, on average over rows like those that were fitted. An approximation's interval is its
 * largest measured error at any level.
 * Errors: as for uat_std; UAT_INVALID_ARGUMENT if the level is not between 0 and 1, or too few rows
 * were held out for so high a level. A call with no rows makes the same checks. */
UAT_API uat_status uat_interval(const uat_model* model, const double* x, int64_t rows, double level,
                                double* low, double* high);
UAT_API uat_status uat_interval_f32(const uat_model* model, const float* x, int64_t rows,
                                    double level, float* low, float* high);

/* ---- Models of pieces ------------------------------------------------------------------------ */

#define UAT_MAX_PIECES 1048576
#define UAT_MAX_PIECE_INPUTS 256
#define UAT_MAX_TREE_DEPTH 256

/* In a model of pieces, a tree of tests picks a cell for each row. A test is a cut along one input,
 * or the sign of a small network. Each cell has the label of its region. A cell whose label is
 * negative is outside the domain, and its values and derivatives are NaN. Any other has a small
 * network, which is called a piece. A row beyond the domain's box takes the nearest cell. The tests
 * are made in double, so a row has the same cell in either precision.
 *
 * A fit can also have groups of outputs, each with a network of its own. One of the groups may have
 * pieces instead, and the calls below then describe those.
 *
 * Calls that need a single stack of layers refuse both kinds of model with UAT_UNSUPPORTED. They
 * are the calls that train or compose a model, read its layers, parameters, hidden values, linear
 * regions or input shifts and scales, or replace its parameters or scalings.
 *
 * uat_region gives labels[rows], which are 0 for a model that was made without regions. A row with
 * a NaN has the label -1. Neither form allocates. */
UAT_API uat_status uat_region(const uat_model* model, const double* x, int64_t rows,
                              int32_t* labels);
UAT_API uat_status uat_region_f32(const uat_model* model, const float* x, int64_t rows,
                                  int32_t* labels);

/* The number of pieces, which is 1 for a plain model. Returns UAT_INVALID_ARGUMENT for NULL. */
UAT_API int64_t uat_piece_count(const uat_model* model);

/* Gives indices[rows]: each row's piece, or -1 where its label is negative. Does not allocate. */
UAT_API uat_status uat_piece_index(const uat_model* model, const double* x, int64_t rows,
                                   int32_t* indices);

/* ---- Categories, gaps and angles ------------------------------------------------------------- */

/* A model can encode its inputs before its layers, so that every call takes the table's own
 * columns:
 *
 *   A category  is passed as the index of its label. See uat_data_set_categories.
 *   A gap       (a missing value) is passed as NaN. See the option missing.
 *   An angle    (an input that repeats) is passed in any period. See the option periodic.
 *
 * Derivatives along a category or a gap are 0. A value that is not the index of a fitted label
 * gives NaN in a call on one row, and UAT_INVALID_DATA in a call on several. For uat_in_domain, a
 * gap is inside, and an angle is inside if it is so in any period. Such a model is not plain, so
 * calls that need a single stack of layers return UAT_UNSUPPORTED, as does uat_bounds.
 *
 * uat_category_count gives the number of an input's labels, which is 0 unless it is a category.
 * Returns UAT_INVALID_ARGUMENT for a NULL model or an input that it lacks. */
UAT_API int64_t uat_category_count(const uat_model* model, int64_t input);

/* Give the label of an index, and the index of a label. Labels are compared byte for byte.
 * Errors: UAT_INVALID_DATA names a label that no fitted row had. */
UAT_API uat_status uat_category_label(const uat_model* model, int64_t input, int64_t index,
                                      char* buffer, int64_t capacity, int64_t* length);
UAT_API uat_status uat_category_index(const uat_model* model, int64_t input, const char* label,
                                      int64_t* index);

/* ---- Fitting a table ------------------------------------------------------------------------- */

/* A view of the caller's named arrays. Make one with uat_data_create, and free it with
 * uat_data_destroy, which allows NULL. */
typedef struct uat_data uat_data;
UAT_API uat_status uat_data_create(uat_data** data);
UAT_API void uat_data_destroy(uat_data* data);

/* The most rows that one process can fit. */
#define UAT_MAX_FIT_ROWS 4294967295

/* Borrows values[rows, columns], whose rows start `stride` elements apart. The array is never
 * copied or changed, and must last until the data's last use. The names are:
 *
 *   "inputs"     [rows, inputs]
 *   "targets"    [rows, outputs]
 *   "weights"    [rows, 1]; optional. A weight of 2 counts as the row twice, and 0 leaves it out.
 *   "jacobians"  [rows, outputs*inputs]; optional: each row's d target / d input, [outputs, inputs]
 *   "groups"     [rows, 1]; optional. Rows with the same number are held out together.
 *   "validation_inputs", "validation_targets", "validation_weights"
 *                optional rows that are never trained on
 *
 * The default fit makes its choices on the validation rows, and a single run returns the parameters
 * that did best on them. */
UAT_API uat_status uat_data_set(uat_data* data, const char* name, const double* values,
                                int64_t rows, int64_t columns, int64_t stride);
UAT_API uat_status uat_data_set_f32(uat_data* data, const char* name, const float* values,
                                    int64_t rows, int64_t columns, int64_t stride);

/* The most labels that one category can have. */
#define UAT_MAX_CATEGORY_LABELS 4096

/* Says that this input is a category: its column of "inputs" and "validation_inputs" holds indices
 * into labels[count], which are distinct, non-empty text and are copied. A count of 0 makes it a
 * number again. All ranks must give the same labels. A fit that continues a model must give either
 * that model's labels or none.
 * Errors: UAT_LIMIT_EXCEEDED past UAT_MAX_CATEGORY_LABELS. */
UAT_API uat_status uat_data_set_categories(uat_data* data, int64_t input, const char* const* labels,
                                           int64_t count);

/* Fits a new model to the data, with its scaling, domain and report. Free it with uat_destroy.
 *
 * With no options, uat tries several networks and optimisers, chooses on held-out rows, and refits
 * on all rows. Naming an optimizer gives one run of it on all rows. So does a start model, which
 * may be NULL: it is continued with its own layers and scaling, and is not changed. With the
 * form "any", uat also tries logarithms, a network for each group of outputs, and pieces.
 *
 * Options: see uat_options_describe, and uat_options_set_progress.
 * Returns UAT_CANCELLED, with the best model so far, if the progress callback stops it.
 * Errors: UAT_INVALID_DATA names the row and column of a value that is not finite, not positive or
 * not a label's index where it must be, or a category with nearly as many labels as rows;
 * UAT_DIVERGED; UAT_LIMIT_EXCEEDED if the optimizer lm was asked for and needs too much memory. */
UAT_API uat_status uat_fit(const uat_data* data, const uat_model* start, const uat_options* options,
                           uat_model** model);

/* Trains the model in place for one pass over the data, by adamw (the default) or sgd at a constant
 * rate, for data that arrive in pieces or a schedule of your own. The caller owns
 * state[1 + 2*parameters], which starts as zeros. *loss, unless NULL, is the mean over the batches
 * of the loss and the penalty, in the layers' coordinates. Clears the report.
 * Errors: as for uat_fit. After any, state too is as it was. */
UAT_API uat_status uat_fit_epoch(uat_model* model, const uat_data* data, const uat_options* options,
                                 double* state, double* loss);

/* Replaces values[count] by their sums over all ranks, with the same bits on each. Returns 0, or
 * nonzero if it failed. */
typedef int32_t (*uat_sum_callback)(void* user, double* values, int64_t count);

/* Says that these rows are one shard of a table that `ranks` processes hold. uat/mpi.h does this
 * from a communicator. Every rank then calls uat_fit with the same options, start and kinds of
 * array, with no rows if it has none, and gets the same model and status. A failure or a cancel on
 * one rank reaches them all, with a message that names it. `sum` runs only on the thread that calls
 * uat_fit, which returns UAT_COLLECTIVE_FAILED if it fails. */
UAT_API uat_status uat_data_set_ranks(uat_data* data, int64_t rank, int64_t ranks,
                                      uat_sum_callback sum, void* user);

/* ---- Approximating a function ---------------------------------------------------------------- */

/* The search for a network that meets a goal all over a box, and the samples that it has paid for.
 * Drive it with uat_approximate, or by asking and telling. The function is never wanted outside the
 * box, nor twice at one point. The samples outlast any failure. After UAT_OUT_OF_MEMORY the
 * search can be driven on, and starts over from them. */
typedef struct uat_approximation uat_approximation;

/* The box lower[inputs] <= upper[inputs] is finite, and a side of zero width is a fixed input. With
 * 0 outputs, the first values say how many there are. The options, progress callback included, are
 * copied. Free it with uat_approximation_destroy, which allows NULL.
 * Options: tolerance or relative, which must not both be 0; max_evaluations, max_parameters,
 * max_seconds, effort, log_inputs, periodic, jacobians, form, invalid, border_distance, increasing,
 * decreasing, convex, slope_tolerance, seed, threads. If periodic is not given and there is a start
 * model, the periods are that model's. */
UAT_API uat_status uat_approximation_create(const double* lower, const double* upper,
                                            int64_t inputs, int64_t outputs,
                                            const uat_options* options,
                                            uat_approximation** approximation);
UAT_API void uat_approximation_destroy(uat_approximation* approximation);

/* Fills y[rows, outputs] for x[rows, inputs], and jacobians[rows, outputs, inputs] unless that is
 * NULL, which it is without the option jacobians. Runs on the calling thread. Nonzero cancels the
 * search. */
typedef int32_t (*uat_function_callback)(void* user, const double* x, int64_t rows, double* y,
                                         double* jacobians);

/* Fills labels[rows] with the region of each row of x[rows, inputs], such as its phase. A negative
 * label is outside the domain, where the function is never wanted. Runs on the calling thread.
 * Nonzero cancels the search. */
typedef int32_t (*uat_regions_callback)(void* user, const double* x, int64_t rows, int32_t* labels);

/* The most distinct labels that the regions can have. */
#define UAT_MAX_REGION_LABELS 256

/* Says, before the first ask, that the function is smooth only within regions. The search finds the
 * borders between them and fits each region on its own. The model needs neither callback. `regions`
 * is called whenever labels are wanted, but never twice at one point. If it is NULL, the caller
 * gives the labels by asking and telling; see uat_approximation_wants_labels. */
UAT_API uat_status uat_approximation_set_regions(uat_approximation* approximation,
                                                 uat_regions_callback regions, void* user);

/* Gives a model to continue from, before the first ask. It is copied. On the search's samples, the
 * result is never worse than the start. A start that already meets the goal is the result. */
UAT_API uat_status uat_approximation_set_start(uat_approximation* approximation,
                                               const uat_model* start);

/* Asks, calls the function and tells until the search is over, then does as
 * uat_approximation_result. Errors: those of the three calls below. */
UAT_API uat_status uat_approximate(uat_approximation* approximation, uat_function_callback function,
                                   void* user, uat_model** model);

/* Works until it needs the function, then stores the number of pending points in *rows, and copies
 * them to x[capacity, inputs] unless that is NULL. While any are pending it returns at once, with
 * the same points. No rows means that the search is over.
 * Returns UAT_CANCELLED, with no rows, if the regions callback asks to stop. The search can go on.
 * Errors: UAT_INVALID_DATA if the labels are noise, or no point of the box is inside the domain;
 * UAT_LIMIT_EXCEEDED past UAT_MAX_REGION_LABELS. */
UAT_API uat_status uat_approximation_ask(uat_approximation* approximation, double* x,
                                         int64_t capacity, int64_t* rows);

/* The same, but gives only the first `most` pending points, in x[most, inputs]. `most` is at least
 * 1. This suits a job queue. The result does not depend on how the points are divided. */
UAT_API uat_status uat_approximation_ask_at_most(uat_approximation* approximation, double* x,
                                                 int64_t most, int64_t* rows);

/* 1 if the pending points wait for labels, and 0 if they wait for values or there are none. Only a
 * search whose regions callback is NULL leaves labels to its caller. Returns UAT_INVALID_ARGUMENT
 * for NULL. */
UAT_API int32_t uat_approximation_wants_labels(const uat_approximation* approximation);

/* Gives labels[rows] for the first `rows` points that wait for them.
 * Errors: UAT_LIMIT_EXCEEDED past UAT_MAX_REGION_LABELS. */
UAT_API uat_status uat_approximation_tell_labels(uat_approximation* approximation,
                                                 const int32_t* labels, int64_t rows);

/* Gives y[rows, outputs] for the first `rows` pending points, with jacobians[rows, outputs, inputs]
 * under the option jacobians and else NULL. Errors: UAT_INVALID_DATA names the first point with a
 * value that is not finite, unless the option invalid is "skip". Such points stay pending, and the
 * other rows are kept. */
UAT_API uat_status uat_approximation_tell(uat_approximation* approximation, const double* y,
                                          const double* jacobians, int64_t rows, int64_t outputs);

/* Makes the best model, with its report. Free it with uat_destroy. The report's errors are the
 * largest at any sample, fresh points and a local search among them: a measurement, not a proof.
 * Returns UAT_TOLERANCE_NOT_MET, with the worst point and the likely cause in uat_last_error, or
 * UAT_CANCELLED if the search was stopped or is not over. A model comes back with either. */
UAT_API uat_status uat_approximation_result(const uat_approximation* approximation,
                                            uat_model** model);

/* Gives samples from an earlier run, before the first ask. They do not count against
 * max_evaluations. Those outside the box are passed over. Errors: UAT_INVALID_DATA. */
UAT_API uat_status uat_approximation_add_samples(uat_approximation* approximation, const double* x,
                                                 const double* y, const double* jacobians,
                                                 int64_t rows, int64_t outputs);

/* Stores the numbers of samples and outputs, and copies the samples to x[capacity, inputs],
 * y[capacity, outputs] and jacobians[capacity, outputs, inputs]. Any of the five may be NULL.
 * Skipped points come last, with NaN for their values, so that no later run pays for them. */
UAT_API uat_status uat_approximation_get_samples(const uat_approximation* approximation, double* x,
                                                 double* y, double* jacobians, int64_t capacity,
                                                 int64_t* rows, int64_t* outputs);

/* ---- Progress and reports -------------------------------------------------------------------- */

/* The state of a long call. It is valid only during the callback. */
typedef struct uat_progress uat_progress;

/* Runs on the calling thread: often at first, then ten times a second. Nonzero cancels the call. */
typedef int32_t (*uat_progress_callback)(void* user, const uat_progress* progress);

/* Sets the callback for fitting or approximating. NULL removes it. */
UAT_API uat_status uat_options_set_progress(uat_options* options, uat_progress_callback callback,
                                            void* user);

/* Gives a static word for the stage, an estimate of the fraction done, the seconds so far, and the
 * best model's error: in a fit its loss on standardised targets, and in an approximation its
 * largest error over the goal. Any of the four may be NULL. */
UAT_API uat_status uat_progress_get(const uat_progress* progress, const char** stage,
                                    double* fraction, double* seconds, double* error);

/* Copies the best model so far, which has no report. Free it with uat_destroy. */
UAT_API uat_status uat_progress_model(const uat_progress* progress, uat_model** model);

/* Read one entry of the report of the fit or approximation that made the model; docs/reports.md
 * lists them. A missing entry or another type is UAT_INVALID_ARGUMENT, but an integer serves as a
 * number. uat_report_doubles treats (values, capacity, count) as text calls treat their three.
 * uat_report_string joins a list of texts, such as "warnings", with newlines. */
UAT_API uat_status uat_report_int(const uat_model* model, const char* name, int64_t* value);
UAT_API uat_status uat_report_double(const uat_model* model, const char* name, double* value);
UAT_API uat_status uat_report_doubles(const uat_model* model, const char* name, double* values,
                                      int64_t capacity, int64_t* count);
UAT_API uat_status uat_report_string(const uat_model* model, const char* name, char* buffer,
                                     int64_t capacity, int64_t* length);

/* The whole report as a JSON object, or "null" if there is none. */
UAT_API uat_status uat_report_json(const uat_model* model, char* buffer, int64_t capacity,
                                   int64_t* length);

/* ---- Seeing inside a network ----------------------------------------------------------------- */

/* Makes the one network x -> outer(inner(x)), joining columns by position. The scaling between the
 * two is folded in, and a linear last layer of inner merges with the first of outer, so that two
 * networks of one hidden layer give one of two. The result has inner's input scaling, input names
 * and domain, and outer's output scaling and output names, but no notes, report or settings. Free
 * it with uat_destroy.
 * Errors: UAT_UNSUPPORTED for an exponential output that meets no logarithmic input, or the
 * reverse, and for a parameter that would overflow; UAT_LIMIT_EXCEEDED if the merged network is
 * past the UAT_MAX_ limits. */
UAT_API uat_status uat_compose(const uat_model* outer, const uat_model* inner, uat_model** model);

/* Gives one layer's pre_activations[rows, out] and activations[rows, out] for x[rows, inputs].
 * Either may be NULL. The last layer's are those before the output scaling. */
UAT_API uat_status uat_hidden_values(const uat_model* model, int64_t layer, const double* x,
                                     int64_t rows, double* pre_activations, double* activations);

/* The regions on which a network is affine; see uat_linear_regions. */
typedef struct uat_regions uat_regions;

/* Finds, without sampling, the linear regions of a network of relu, leaky_relu and identity layers,
 * on the line or plane
 *
 *     x = origin[inputs] + t * directions[dimensions, inputs]
 *
 * where dimensions is 1 or 2, and t runs over the box lower[dimensions] < upper[dimensions]. A NULL
 * origin is zero. NULL directions are the inputs' own axes, and dimensions is then the number of
 * inputs, so with both NULL t is x.
 *
 * On a line the regions are intervals, in rising order, and neighbours with the same map are one.
 * On a plane they are the convex polygons in which no unit changes side, and neighbours may have
 * the same map. Kinks that only rounding sets apart, typically by under 1e-13 of the box, count as
 * one. Time and memory grow in step with the regions. Free them with uat_regions_destroy, which
 * allows NULL.
 * Options: max_regions.
 * Errors: UAT_LIMIT_EXCEEDED past max_regions; UAT_UNSUPPORTED names a smooth layer, an exponential
 * output, a logarithmic input that varies, or a layer whose values overflow. */
UAT_API uat_status uat_linear_regions(const uat_model* model, int64_t dimensions,
                                      const double* origin, const double* directions,
                                      const double* lower, const double* upper,
                                      const uat_options* options, uat_regions** regions);
UAT_API void uat_regions_destroy(uat_regions* regions);

/* The number of regions, and of all their vertices together. Each returns UAT_INVALID_ARGUMENT for
 * NULL. */
UAT_API int64_t uat_regions_count(const uat_regions* regions);
UAT_API int64_t uat_regions_vertex_count(const uat_regions* regions);

/* Fills offsets[regions + 1], vertices[vertices, dimensions], slopes[regions, outputs, dimensions]
 * and intercepts[regions, outputs], in the user's units. Any may be NULL. Region r has the vertices
 * from offsets[r] to just before offsets[r + 1]: an interval's two ends, or a polygon's corners,
 * anticlockwise. In it, y = slopes[r] * t + intercepts[r]. */
UAT_API uat_status uat_regions_get(const uat_regions* regions, int64_t* offsets, double* vertices,
                                   double* slopes, double* intercepts);

/* Gives limits low[outputs] and high[outputs] that the outputs provably keep over the finite box
 * lower[inputs] <= upper[inputs]. They hold for the exact function and for what uat_apply returns
 * when rounding to nearest, though not for uat_apply_f32. They are infinite where the network's
 * values may overflow.
 *
 * Row j of lowest_point[outputs, inputs] and of highest_point[outputs, inputs] is the point of the
 * box with the least and the greatest output j that was found. gap[outputs] is the larger distance,
 * in the output's units, from a limit to the value at its point, so neither limit is looser than
 * that. Any of the five results may be NULL.
 *
 * The box is divided until relative_gap is met, max_boxes is spent, or only rounding is left. The
 * call succeeds in each case, and gap tells how far it got. Many inputs, or large weights that
 * cancel, need many boxes. The results do not depend on the number of threads.
 *
 * For a model of pieces, the limits hold at all points of the box whose label is not negative, and
 * both points are among those. Bounding every cell once counts as one box.
 * Options: relative_gap, max_boxes.
 * Errors: UAT_LIMIT_EXCEEDED if the undivided box would take 100 times the default work, as it does
 * with eight hidden layers of 4,096 units, or tens of thousands of outputs. For a model of pieces,
 * UAT_INVALID_ARGUMENT if the whole box has negative labels, and UAT_LIMIT_EXCEEDED if the search
 * could neither prove that nor find a point whose label is not negative. */
UAT_API uat_status uat_bounds(const uat_model* model, const double* lower, const double* upper,
                              const uat_options* options, double* low, double* high, double* gap,
                              double* lowest_point, double* highest_point);

/* The same for the slopes. low, high and gap are [outputs, inputs], and lowest_point and
 * highest_point are [outputs, inputs, inputs]. The limits hold for the exact slopes, on both sides
 * of a kink, and for the finite ones that uat_jacobian returns. If all the slopes found have one
 * sign, the search goes on past relative_gap to try to prove that sign.
 *
 * For a model of pieces they hold within each piece. The steps between pieces are not slopes, so
 * the limits do not show that such a model is monotone, or bound its differences.
 *
 * A category's side is a range of indices, and holds the fitted labels among them. An angle's side
 * may be in any period, or unbounded. The box also holds the gaps of each input that may be
 * missing. Slopes along a category or a gap are 0.
 * Options: relative_gap, max_boxes.
 * Errors: as for uat_bounds; UAT_INVALID_ARGUMENT if a category's side holds no fitted label. */
UAT_API uat_status uat_jacobian_bounds(const uat_model* model, const double* lower,
                                       const double* upper, const uat_options* options, double* low,
                                       double* high, double* gap, double* lowest_point,
                                       double* highest_point);

/* ---- Files ----------------------------------------------------------------------------------- */

#define UAT_MAX_FILE_BYTES 2147483647
/* A report's JSON in a file. Saving leaves out the longest entries of a larger one. */
#define UAT_MAX_REPORT_BYTES 8388608

/* Writes the model as one safetensors file. The file is replaced whole or not at all.
 * Errors: UAT_FILE_NOT_FOUND, UAT_IO_ERROR. */
UAT_API uat_status uat_save(const uat_model* model, const char* path);

/* Reads a model. Free it with uat_destroy.
 * Errors: UAT_FILE_NOT_FOUND, UAT_IO_ERROR, UAT_INVALID_FILE, UAT_LIMIT_EXCEEDED, and
 * UAT_UNSUPPORTED for a file that needs a later uat. */
UAT_API uat_status uat_load(const char* path, uat_model** model);

/* The same bytes, in memory. uat_save_bytes stores their count in *size unless that is NULL, and
 * copies them unless buffer is NULL; it fails if they exceed capacity. */
UAT_API uat_status uat_save_bytes(const uat_model* model, void* buffer, int64_t capacity,
                                  int64_t* size);
UAT_API uat_status uat_load_bytes(const void* bytes, int64_t size, uat_model** model);

#define UAT_MAX_C_PARAMETERS 4194304

/* Writes the model as one C99 file, also valid as C++ and CUDA, that needs only libm and defines
 *
 *   void NAME(const double* x, double* y);
 *   void NAME_jacobian(const double* x, double* y, double* jacobian);   if with_jacobian is set
 *
 * for one row. The next two work as uat_region and uat_in_domain do. A model of pieces always has
 * both. A model that encodes its inputs has the second, and with_domain_check adds it to any other.
 *
 *   int NAME_region(const double* x);
 *   int NAME_in_domain(const double* x);
 *
 * with_error_bars adds the first two below, and with_support adds the third. They work as uat_std,
 * uat_interval and uat_in_support do. NAME_interval returns 1. For a level that uat_interval would
 * refuse, it returns 0 and gives NaN for the limits.
 *
 *   void NAME_std(const double* x, double* deviations);
 *   int NAME_interval(const double* x, double level, double* low, double* high);
 *   int NAME_in_support(const double* x);
 *
 * with_header also writes their declarations, to the path with its extension changed to .h. With
 * the precision float, the arrays are of float; with float_only, the file has no double at all.
 *
 * name is an identifier that C, C++ and their libraries leave free; NULL derives one from the path.
 * The file and its header are replaced whole or not at all.
 * Options: precision, with_header, with_domain_check, with_jacobian, with_error_bars, with_support.
 * Errors: UAT_FILE_NOT_FOUND, UAT_IO_ERROR, UAT_LIMIT_EXCEEDED past UAT_MAX_C_PARAMETERS, and
 * UAT_UNSUPPORTED if the model lacks a part that is asked for, or one of its numbers is beyond
 * the range of the precision. */
UAT_API uat_status uat_save_c(const uat_model* model, const char* path, const char* name,
                              const uat_options* options);

/* ---- Options --------------------------------------------------------------------------------- */

/* Makes an empty set of options. Free it with uat_options_destroy, which allows NULL. A call that
 * is given an option that it does not use fails with UAT_INVALID_ARGUMENT. */
UAT_API uat_status uat_options_create(uat_options** options);
UAT_API void uat_options_destroy(uat_options* options);

/* Each sets one option, copying the value. An unknown name, a wrong type or a value out of range
 * is UAT_INVALID_ARGUMENT. A flag is the integer 0 or 1. An integer serves where a number is
 * wanted, and a single value where a list is. */
UAT_API uat_status uat_options_set_int(uat_options* options, const char* name, int64_t value);
UAT_API uat_status uat_options_set_double(uat_options* options, const char* name, double value);
UAT_API uat_status uat_options_set_string(uat_options* options, const char* name,
                                          const char* value);
UAT_API uat_status uat_options_set_ints(uat_options* options, const char* name,
                                        const int64_t* values, int64_t count);
UAT_API uat_status uat_options_set_doubles(uat_options* options, const char* name,
                                           const double* values, int64_t count);

/* The table of all options, as a JSON array. Each entry has "name", "type" (flag, int, double,
 * string, flags, ints or doubles), "calls" (those that use it), "default" (null if uat decides),
 * "rule" (the range, in words), "choices" (empty unless it is one of a few words) and
 * "description". */
UAT_API uat_status uat_options_describe(char* buffer, int64_t capacity, int64_t* length);

/* ---- Reading and changing a model ------------------------------------------------------------ */

/* Sizes. Each returns UAT_INVALID_ARGUMENT for a NULL model. The parameter count covers all of a
 * model's pieces and groups of outputs, with shared layers counted once. The layer count is
 * UAT_UNSUPPORTED unless the model is plain. */
UAT_API int64_t uat_input_count(const uat_model* model);
UAT_API int64_t uat_output_count(const uat_model* model);
UAT_API int64_t uat_layer_count(const uat_model* model);
UAT_API int64_t uat_parameter_count(const uat_model* model);

/* Fills widths[layers + 1], as given to uat_create. */
UAT_API uat_status uat_get_widths(const uat_model* model, int64_t* widths);

/* Read and replace parameters[parameters]. Replacing them clears the report.
 * Errors: UAT_INVALID_DATA names a non-finite value. */
UAT_API uat_status uat_get_parameters(const uat_model* model, double* parameters);
UAT_API uat_status uat_set_parameters(uat_model* model, const double* parameters);

/* Gives a layer's weights[in, out] and bias[out] with the shifts and scales of parts 1 and 3 folded
 * in, so that the layers alone map g(x) to the argument of the output's g. *has_bias is 0 if the
 * layer needs no bias, which is then zeros. Any of the three may be NULL.
 * Errors: UAT_UNSUPPORTED if an output activation stands in the way of the output scaling. */
UAT_API uat_status uat_get_layer(const uat_model* model, int64_t layer, double* weights,
                                 double* bias, int32_t* has_bias);

/* Gives a layer's activation as text, in the form that the option takes: "leaky_relu(0.2)". */
UAT_API uat_status uat_get_activation(const uat_model* model, int64_t layer, char* buffer,
                                      int64_t capacity, int64_t* length);

/* Read and replace parts 1 and 3, which start as the identity. Each array has one entry for each
 * input or output, and logarithmic is 0 or 1. A NULL array is neither read nor changed. Replacing
 * clears the report.
 * Errors: UAT_INVALID_DATA names a non-finite value, or an input scale with no finite inverse. */
UAT_API uat_status uat_get_input_scaling(const uat_model* model, double* shift, double* scale,
                                         int32_t* logarithmic);
UAT_API uat_status uat_set_input_scaling(uat_model* model, const double* shift, const double* scale,
                                         const int32_t* logarithmic);
UAT_API uat_status uat_get_output_scaling(const uat_model* model, double* shift, double* scale,
                                          int32_t* logarithmic);
UAT_API uat_status uat_set_output_scaling(uat_model* model, const double* shift,
                                          const double* scale, const int32_t* logarithmic);

/* Read and replace the domain: the box lower[inputs], upper[inputs] in which the model is meant to
 * be used. It starts unbounded. Evaluation does not look at it. Another box clears the report,
 * except that an approximation's largest errors still hold in a part of its box.
 * Errors: UAT_INVALID_ARGUMENT names a NaN or a reversed side. */
UAT_API uat_status uat_get_domain(const uat_model* model, double* lower, double* upper);
UAT_API uat_status uat_set_domain(uat_model* model, const double* lower, const double* upper);

/* The limit on the notes, and on one side's names together. */
#define UAT_MAX_TEXT_BYTES 1048576

/* Read and replace column names. A model has a distinct, non-empty name for every input, or for
 * none, and the same for its outputs. A count of 0 removes the names, which then read as "".
 * Errors: UAT_LIMIT_EXCEEDED. */
UAT_API uat_status uat_get_input_name(const uat_model* model, int64_t index, char* buffer,
                                      int64_t capacity, int64_t* length);
UAT_API uat_status uat_set_input_names(uat_model* model, const char* const* names, int64_t count);
UAT_API uat_status uat_get_output_name(const uat_model* model, int64_t index, char* buffer,
                                       int64_t capacity, int64_t* length);
UAT_API uat_status uat_set_output_names(uat_model* model, const char* const* names, int64_t count);

/* Read and replace free text that travels with the model.
 * Errors: UAT_LIMIT_EXCEEDED. */
UAT_API uat_status uat_get_notes(const uat_model* model, char* buffer, int64_t capacity,
                                 int64_t* length);
UAT_API uat_status uat_set_notes(uat_model* model, const char* notes);

/* All but the parameters, as a JSON object: "widths", "activations" and "biases" (one for each
 * layer), "parameter_count", "input_names" and "output_names" (null without names),
 * "input_scaling" and "output_scaling" (each with "shift", "scale" and "logarithmic"), "domain"
 * (with "lower" and "upper"; null is unbounded), "notes", and "report" (null without one).
 *
 * For a model of pieces the first three are null, as are the inputs' "shift" and "scale". It also
 * has "pieces", with "count", "cells", "borders" (the tests that are networks), "depth", "labels"
 * (the distinct ones), "combinations" (how many values a piece gives, of which the outputs are
 * weighted sums, or null) and "bases" (the shared hidden layers, each with "widths", "activations"
 * and the number of its "pieces").
 *
 * A model with groups of outputs has the same nulls, and "output_groups". Each entry of that has
 * its "outputs", its "input_scaling", and either the first three keys or "pieces".
 *
 * A model with error bars also has "error_bars", with "max_level" (the highest level that
 * uat_interval takes, or 1 if it takes any) and their own "parameter_count".
 *
 * A model that uat_in_support takes has "support". Its "kind" is "domain" for an approximation, and
 * "rows" for a fit, which also gives the number of "boxes" that cover the rows, and their "reach":
 * how far from a box a row may be and still count as near.
 *
 * A model with a guaranteed shape has "shape": a list of rules, each with the indices "outputs",
 * "increasing", "decreasing" and "convex". See docs/shapes.md.
 *
 * A model that encodes its inputs also has "encoding", with an entry for each input as in the model
 * file. Its "widths" and "input_scaling" then begin with the encoding's features. */
UAT_API uat_status uat_describe(const uat_model* model, char* buffer, int64_t capacity,
                                int64_t* length);

/* ---- Threads and the build ------------------------------------------------------------------- */

/* Changes how this model is computed. Settings that are not given stay, and none is saved.
 * Options: threads, force_gemm. */
UAT_API uat_status uat_configure(uat_model* model, const uat_options* options);

#define UAT_MAX_THREADS 256

/* Set and read how many threads one call may use, the caller's included. 0 restores the default:
 * UAT_NUM_THREADS from the environment, or else what CPU affinity and the container's quota allow.
 * Results do not depend on it. Any thread may call these at any time. */
UAT_API uat_status uat_set_num_threads(int64_t threads);
UAT_API int64_t uat_get_num_threads(void);

/* Runs on the thread that set it, during a batch: once at first, then up to ten times a second.
 * Nonzero makes the call fail with UAT_INTERRUPTED, with its output arrays written in part. */
typedef int32_t (*uat_interrupt_callback)(void* user);

/* Sets the calling thread's interrupt callback, by which a host can obey Ctrl-C during a long batch
 * of values, derivatives, gradients or solutions, or a search for bounds or regions. NULL removes
 * it. Results do not depend on it. Remove it before a fit or an approximation: their progress
 * callback stops them and keeps the best model so far, where this one would lose it. */
UAT_API uat_status uat_set_interrupt_callback(uat_interrupt_callback callback, void* user);

/* The library's version, as the static text "major.minor.patch". */
UAT_API const char* uat_version(void);

/* The build, as a JSON object: "version", "compiler", "blas", "private_blas", "simd" (the target in
 * use), "simd_targets" (those that this CPU runs, best first) and "threads". UAT_SIMD in the
 * environment, read once at load, picks another of those targets. */
UAT_API uat_status uat_build_info(char* buffer, int64_t capacity, int64_t* length);

#ifdef __cplusplus
}
#endif

#endif /* UAT_UAT_H */
