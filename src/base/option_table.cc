#include "base/option_table.h"

#include "base/limits.h"

namespace uat {
namespace {

using enum OptionSpec::Type;

constexpr OptionSpec::Range kZeroToOne{.most = 1};
constexpr OptionSpec::Range kPositive{.excludes_least = true};
constexpr OptionSpec::Range kCount{.least = 1, .most = 1e12};

constexpr OptionSpec kTable[] = {
    // The network.
    {.name = "hidden",
     .type = kInts,
     .calls = "fit",
     .range = {.least = 1, .most = kMaxWidth},
     .new_models_only = true,
     .description = "The hidden layers' widths. By default they are sized for the data."},
    {.name = "activation",
     .type = kString,
     .calls = "create, fit",
     .new_models_only = true,
     .description =
         "The hidden layers' activation: sigmoid, tanh, relu, leaky_relu, elu, softplus, silu, "
         "gelu, sin or identity. Constants go in brackets, as in leaky_relu(0.01) and elu(1), the "
         "defaults. A list with commas gives one for each hidden layer, or for each layer. "
         "By default a new network has sigmoid, and a fit chooses."},
    {.name = "output_activation",
     .type = kString,
     .calls = "create, fit",
     .default_value = R"("identity")",
     .new_models_only = true,
     .description = "The last layer's activation."},
    {.name = "hidden_bias",
     .type = kFlags,
     .calls = "create, fit",
     .default_value = "[1]",
     .range = kZeroToOne,
     .new_models_only = true,
     .description = "Whether the hidden layers have a bias: one flag, or one for each."},
    {.name = "output_bias",
     .type = kFlag,
     .calls = "create",
     .default_value = "0",
     .range = kZeroToOne,
     .description = "Whether the last layer has a bias."},
    {.name = "log_inputs",
     .type = kFlags,
     .calls = "fit, approximate",
     .default_value = "[0]",
     .range = kZeroToOne,
     .new_models_only = true,
     .description = "Takes the logarithm of inputs that span decades: one flag, or one for each."},
    {.name = "log_outputs",
     .type = kFlags,
     .calls = "fit",
     .default_value = "[0]",
     .range = kZeroToOne,
     .new_models_only = true,
     .description = "Fits the logarithm of outputs, for relative error and positive predictions: "
                    "one flag, or one for each."},
    {.name = "missing",
     .type = kFlags,
     .calls = "fit",
     .default_value = "[0]",
     .range = kZeroToOne,
     .new_models_only = true,
     .description = "Lets NaN mean \"not known\" in inputs, when fitting and when evaluating: one "
                    "flag, or one for each."},
    {.name = "missing_targets",
     .type = kFlags,
     .calls = "fit",
     .default_value = "[0]",
     .range = kZeroToOne,
     .description = "Leaves out targets and Jacobian entries that are NaN, and keeps the rest of "
                    "their rows: one flag, or one for each output."},
    {.name = "periodic",
     .type = kDoubles,
     .calls = "fit, approximate",
     .default_value = "[0]",
     .new_models_only = true,
     .description = "The period of inputs that repeat, such as 360 for a heading, and 0 for the "
                    "others: one number, or one for each."},
    {.name = "standardize",
     .type = kFlag,
     .calls = "fit",
     .default_value = "1",
     .range = kZeroToOne,
     .new_models_only = true,
     .description = "Shifts and scales each column to mean 0 and variance 1, inside the model. "
                    "Without it the model has no shifts or scales."},

    {.name = "max_parameters",
     .type = kInt,
     .calls = "fit, approximate",
     .range = {.least = 1, .most = kMaxParameters},
     .description =
         "The most parameters that the model may have. An approximation of one output "
         "stops by default at about 2,000 in one network, or a million in pieces. A default fit "
         "usually keeps within 8,000, multiplied by the effort if that is above 1."},

    // The shape.
    {.name = "increasing",
     .type = kFlags,
     .calls = "fit, approximate",
     .default_value = "[0]",
     .range = kZeroToOne,
     .description =
         "Guarantees that the outputs never fall as these inputs grow: one flag, one for "
         "each input, or one for each input of each output, output after output."},
    {.name = "decreasing",
     .type = kFlags,
     .calls = "fit, approximate",
     .default_value = "[0]",
     .range = kZeroToOne,
     .description = "Guarantees that the outputs never rise as these inputs grow. The flags are as "
                    "for increasing."},
    {.name = "convex",
     .type = kFlags,
     .calls = "fit, approximate",
     .default_value = "[0]",
     .range = kZeroToOne,
     .description =
         "Guarantees that the outputs are convex in these inputs together. The flags are "
         "as for increasing."},

    // The goal.
    {.name = "tolerance",
     .type = kDoubles,
     .calls = "approximate",
     .default_value = "[0.0]",
     .description = "The goal is |error| <= tolerance + relative*|f| all over the box: one number, "
                    "or one for each output."},
    {.name = "relative",
     .type = kDoubles,
     .calls = "approximate",
     .default_value = "[0.0]",
     .description = "The relative part of the goal: one number, or one for each output."},
    {.name = "slope_tolerance",
     .type = kDoubles,
     .calls = "approximate",
     .default_value = "[0.0]",
     .description = "Adds the goal that each slope is within this of the function's all over the "
                    "box: one number, or one for each input. 0 sets no goal."},
    {.name = "jacobians",
     .type = kFlag,
     .calls = "approximate",
     .default_value = "0",
     .range = kZeroToOne,
     .description =
         "Whether the function gives its Jacobians too, to be fitted along with its values."},

    // The form of a model.
    {.name = "form",
     .type = kString,
     .calls = "fit, approximate",
     .choices = "plain, any",
     .description = "plain gives one network. any lets uat choose whatever structure is best: "
                    "pieces, logarithms, a fit's groups of outputs, and an approximation's depth "
                    "and activation. The default is plain, unless an approximation has regions, "
                    "skips invalid points, or starts from pieces."},
    {.name = "invalid",
     .type = kString,
     .calls = "approximate",
     .default_value = R"("error")",
     .choices = "error, skip",
     .description = "What a value of the function that is not finite means: an error, or that its "
                    "point is outside the domain."},
    {.name = "border_distance",
     .type = kDouble,
     .calls = "approximate",
     .default_value = "1e-6",
     .range = {.least = 1e-11, .most = 0.1},
     .description =
         "The goal need not hold within this distance of a border between regions, or of "
         "a part that is outside the domain. It is a share of each side of the box."},

    // The fit.
    {.name = "effort",
     .type = kDouble,
     .calls = "fit, approximate",
     .default_value = "1.0",
     .range = {.least = 0.01, .most = 1000},
     .description = "Trades time for accuracy. The time grows about in step with it."},
    {.name = "seed",
     .type = kInt,
     .calls = "create, fit, fit_epoch, approximate",
     .default_value = "0",
     .description = "Selects the random numbers. The same seed gives the same result."},
    {.name = "loss",
     .type = kString,
     .calls = "grad, fit, fit_epoch",
     .default_value = R"("mse")",
     .choices = "mse, mae, huber, poisson",
     .description = "The loss of a residual r: r^2 (mse), |r| (mae), or r^2/2 up to huber_delta "
                    "and linear beyond (huber). For fitting counts there is also half the Poisson "
                    "deviance, with exponential outputs."},
    {.name = "huber_delta",
     .type = kDouble,
     .calls = "grad, fit, fit_epoch",
     .range = kPositive,
     .description =
         "Where the Huber loss turns linear, in the targets' units, after any logarithm. "
         "The default is 1 for a gradient, and a tenth of each output's scale in a fit."},
    {.name = "penalty",
     .type = kDouble,
     .calls = "fit, fit_epoch",
     .description =
         "Adds this times the sum of the squared weights to the mean loss. A default fit "
         "chooses its own, and a named optimizer has none."},
    {.name = "evidence",
     .type = kFlag,
     .calls = "fit",
     .range = kZeroToOne,
     .optimizers = "lm",
     .description = "For lm: chooses a penalty on all parameters by MacKay's evidence rule. "
                    "A default fit uses a more cautious form of it, unless it is given a penalty."},
    {.name = "members",
     .type = kInt,
     .calls = "fit",
     .range = {.least = 1, .most = 64},
     .new_models_only = true,
     .description =
         "How many networks a default fit averages into one wider one. Without it, a fit "
         "of noisy data chooses the number, and may copy their mean into a smaller network."},
    {.name = "jacobian_weight",
     .type = kDouble,
     .calls = "fit",
     .description = "The weight of each supplied slope beside a value's, with both standardised; 0 "
                    "ignores them. The default fit chooses it on held-out rows, and a single run "
                    "takes 1."},
    {.name = "folds",
     .type = kInt,
     .calls = "fit",
     .range = {.least = 2, .most = kMaxFitRows},
     .description = "Also repeats the whole fit once for each of this many folds, and reports the "
                    "errors on the rows that each left out. Each fit has max_seconds to itself."},
    {.name = "max_seconds",
     .type = kDouble,
     .calls = "fit, approximate",
     .range = kPositive,
     .description = "Stops after this long with the best model so far, which then depends on the "
                    "machine's speed."},

    // The optimisers.
    {.name = "optimizer",
     .type = kString,
     .calls = "fit, fit_epoch",
     .default_value = R"("auto")",
     .choices = "auto, lm, lbfgs, adamw, sgd",
     .description =
         "auto tries several and chooses on held-out rows. Any other is run once, on all "
         "rows: Levenberg-Marquardt, L-BFGS, AdamW, or SGD with momentum."},
    {.name = "iterations",
     .type = kInt,
     .calls = "fit",
     .range = {.most = 1e9},
     .description = "The most steps of lm or lbfgs, or the epochs of adamw or sgd, in each run. "
                    "By default effort decides."},
    {.name = "max_evaluations",
     .type = kInt,
     .calls = "fit, approximate",
     .range = kCount,
     .optimizers = "lm, lbfgs",
     .description = "The most points at which to evaluate the function, by default 200,000, "
                    "or 4 million with the form any. In a "
                    "fit by lm or lbfgs, the most evaluations of the loss in each run."},
    {.name = "gradient_tolerance",
     .type = kDouble,
     .calls = "fit",
     .default_value = "0.0",
     .optimizers = "lm, lbfgs",
     .description = "For lm and lbfgs: stops when no entry of the gradient is larger."},
    {.name = "loss_tolerance",
     .type = kDouble,
     .calls = "fit",
     .default_value = "0.0",
     .optimizers = "lm, lbfgs",
     .description =
         "For lm and lbfgs: stops when a step gains no more than this times the larger of "
         "the objective and 1."},
    {.name = "learning_rate",
     .type = kDouble,
     .calls = "fit, fit_epoch",
     .range = kPositive,
     .optimizers = "adamw, sgd",
     .description = "For adamw and sgd. The default is 0.01, less in a fit of layers wider than "
                    "64 or of many steps, and 0.001 when a fit continues a model."},
    {.name = "schedule",
     .type = kString,
     .calls = "fit",
     .default_value = R"("cosine")",
     .choices = "cosine, constant",
     .optimizers = "adamw, sgd",
     .description = "For adamw and sgd. cosine warms the rate up briefly, then lowers it to zero."},
    {.name = "batch_size",
     .type = kInt,
     .calls = "fit, fit_epoch",
     .range = kCount,
     .optimizers = "adamw, sgd",
     .description =
         "For adamw and sgd: rows in a step. The default is 128, or up to 512 in a large fit."},
    {.name = "shuffle",
     .type = kFlag,
     .calls = "fit, fit_epoch",
     .default_value = "1",
     .range = kZeroToOne,
     .optimizers = "adamw, sgd",
     .description = "For adamw and sgd: takes the rows in a new order each epoch."},
    {.name = "momentum",
     .type = kDouble,
     .calls = "fit, fit_epoch",
     .default_value = "0.9",
     .range = kZeroToOne,
     .optimizers = "adamw, sgd",
     .description = "The momentum of sgd, or the first moment's decay rate in adamw."},
    {.name = "nesterov",
     .type = kFlag,
     .calls = "fit, fit_epoch",
     .default_value = "0",
     .range = kZeroToOne,
     .optimizers = "sgd",
     .description = "For sgd: uses Nesterov's momentum."},
    {.name = "beta2",
     .type = kDouble,
     .calls = "fit, fit_epoch",
     .default_value = "0.999",
     .range = {.most = 1 - 1e-12},
     .optimizers = "adamw",
     .description = "For adamw: the second moment's decay rate."},
    {.name = "epsilon",
     .type = kDouble,
     .calls = "fit, fit_epoch",
     .default_value = "1e-8",
     .range = kPositive,
     .optimizers = "adamw",
     .description = "For adamw: added to the root of the second moment."},
    {.name = "weight_decay",
     .type = kDouble,
     .calls = "fit, fit_epoch",
     .optimizers = "adamw, sgd",
     .description = "For adamw and sgd: each step shrinks all parameters by this times the rate. "
                    "A default fit chooses its own, and a named optimizer has none."},

    // Analysis.
    {.name = "max_regions",
     .type = kInt,
     .calls = "linear_regions",
     .default_value = "100000",
     .range = {.least = 1},
     .description = "The most linear regions to find, counted before neighbours on a line merge. "
                    "A network with more is refused."},
    {.name = "relative_gap",
     .type = kDouble,
     .calls = "bounds",
     .default_value = "0.001",
     .description = "Stops once each limit is this close to a value that the output reaches, as a "
                    "share of the range that it reaches."},
    {.name = "max_boxes",
     .type = kInt,
     .calls = "bounds",
     .range = {.least = 1},
     .description = "The most boxes to examine, for all outputs together. The default falls with "
                    "the network's size, and is about a second's work for one thread, or up to "
                    "five for a model of many pieces."},

    // Exporting.
    {.name = "precision",
     .type = kString,
     .calls = "save_c",
     .default_value = R"("double")",
     .choices = "double, float, float_only",
     .description = "The type that exported code takes, gives and computes in. float keeps "
                    "its scalings in double, and float_only has no double at all."},
    {.name = "with_header",
     .type = kFlag,
     .calls = "save_c",
     .default_value = "0",
     .range = kZeroToOne,
     .description = "Also writes a header beside the source, with the extension .h."},
    {.name = "with_domain_check",
     .type = kFlag,
     .calls = "save_c",
     .default_value = "0",
     .range = kZeroToOne,
     .description = "Also exports a function that says whether a row is in the domain."},
    {.name = "with_jacobian",
     .type = kFlag,
     .calls = "save_c",
     .default_value = "0",
     .range = kZeroToOne,
     .description = "Also exports a function that gives the Jacobian."},
    {.name = "with_error_bars",
     .type = kFlag,
     .calls = "save_c",
     .default_value = "0",
     .range = kZeroToOne,
     .description = "Also exports functions that give standard deviations and intervals."},
    {.name = "with_support",
     .type = kFlag,
     .calls = "save_c",
     .default_value = "0",
     .range = kZeroToOne,
     .description = "Also exports a function that says whether a row is near the data."},

    // Computing.
    {.name = "threads",
     .type = kInt,
     .calls = "configure, fit, approximate",
     .default_value = "0",
     .range = {.most = kMaxThreads},
     .description = "The most threads to use. 0 leaves it to the library's setting."},
    {.name = "force_gemm",
     .type = kFlag,
     .calls = "configure",
     .default_value = "0",
     .range = kZeroToOne,
     .description = "Sends every layer product through BLAS, even where a small kernel is faster. "
                    "One row then allocates."},
};

}  // namespace

std::span<const OptionSpec> OptionTable() { return kTable; }

}  // namespace uat
