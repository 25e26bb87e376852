"""
    fit(x, y; categories, weights, groups, jacobians, validation, start, progress, options...)

Fits `y`, of size `(outputs, rows)`, against `x`, of size `(inputs, rows)`. A vector serves for one
input or output. `weights` has one entry for each row, `jacobians` is `(inputs, outputs, rows)`,
`validation` is `(x, y)` or `(x, y, weights)`, and `start` is a network to continue from.

`groups` has a number or any other label for each row. Rows that share one are held out together.

`categories` has pairs such as `2 => ["air", "water"]`: `x[2, :]` holds 0 for air and 1 for water.

`progress` is given `(; stage, fraction, seconds, error)`, and returns `true` to stop with the best
network so far.
"""
function fit(
    x::AbstractVecOrMat{<:Real}, y::AbstractVecOrMat{<:Real};
    categories=(), weights=nothing, groups::Union{AbstractVector,Nothing}=nothing,
    jacobians=nothing, validation::Union{Tuple,Nothing}=nothing,
    start::Union{Network,Nothing}=nothing, progress=nothing, options...,
)
    tables = Dict{String,Any}("inputs" => x, "targets" => y)
    isnothing(weights) || (tables["weights"] = weights)
    isnothing(groups) || (tables["groups"] = group_numbers(groups))
    if !isnothing(jacobians)
        inputs, (outputs, rows) = size(as_table(x), 1), size(as_table(y))
        check_size("jacobians", jacobians, (inputs, outputs, rows))
        tables["jacobians"] = reshape(jacobians, inputs * outputs, rows)
    end
    if !isnothing(validation)
        length(validation) in 2:3 || throw(ArgumentError("validation is (x, y) or (x, y, weights)"))
        merge!(tables, Dict(zip("validation_" .* ("inputs", "targets", "weights"), validation)))
    end
    map!(table -> readable(precision_of(table), as_table(table)), values(tables))

    callbacks, first = Callbacks(progress), something(start, C_NULL)
    create(out) = @ccall libuat.uat_data_create(out::Ref{Handle})::Int32
    destroy(data) = @ccall libuat.uat_data_destroy(data::Handle)::Cvoid
    GC.@preserve tables with_handle(create, destroy) do data
        for (name, table) in tables
            check(lend(data, name, table, size(table)...))
        end
        for (input, labels) in (categories isa Pair ? (categories,) : categories)
            set_categories(data, c_input(input, size(tables["inputs"], 1)), labels)
        end
        with_watched_options(options, callbacks) do settings
            long_call(callbacks) do out
                @ccall libuat.uat_fit(
                    data::Handle, first::Handle, settings::Handle, out::Ref{Handle}
                )::Int32
            end
        end
    end
end

"Numbers stand for themselves, as in C, unless a Float64 would round them."
function group_numbers(groups)
    gap = findfirst(label -> ismissing(label) || isnothing(label) || label != label, groups)
    isnothing(gap) || throw(ArgumentError("groups[$gap] is a gap; every row must have a group"))
    all(label -> label isa Real && Float64(label) == label, groups) && return groups
    return indexin(groups, unique(groups))
end

lend(data, name, table::AbstractMatrix{Float64}, columns, rows) = @ccall libuat.uat_data_set(
    data::Handle, name::Cstring, table::Ptr{Float64}, rows::Int64, columns::Int64, columns::Int64
)::Int32
lend(data, name, table::AbstractMatrix{Float32}, columns, rows) = @ccall libuat.uat_data_set_f32(
    data::Handle, name::Cstring, table::Ptr{Float32}, rows::Int64, columns::Int64, columns::Int64
)::Int32
