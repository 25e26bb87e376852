"""
Small, accurate, differentiable networks, through libuat.

Each row of a table is a column here: `x` is `(inputs, rows)` and `y` is `(outputs, rows)`.
Keywords are the library's options.
"""
module UAT

export Network, approximate

include("library.jl")
include("arrays.jl")
include("options.jl")
include("network.jl")
include("error_bars.jl")
include("solving.jl")
include("training.jl")
include("report.jl")
include("categories.jl")
include("callbacks.jl")
include("fit.jl")
include("approximate.jl")

end
