"""
    solve(net, target, start; unknowns, outputs=nothing, tolerance=nothing) -> (x, solved)

`start`, with the inputs `unknowns` changed within the domain so that `outputs`, or all of them,
equal `target`. Both count from 1. `solved` is a `Bool` for one row, and else a vector of them.
Where it is false, `x` is only the nearest point that was found.
"""
function solve(net::Network, target, start::AbstractVecOrMat{<:Real}; options...)
    x = Array{precision_of(start)}(start)
    return x, solve!(x, net, target; options...)
end

solve(net::Network, target, start::Real; options...) = solve(net, target, [start]; options...)

"""
    solve!(x, net, target; unknowns, outputs=nothing, tolerance=nothing) -> solved

`solve`, in place, starting from `x`.
"""
function solve!(
    x::AbstractVecOrMat{T},
    net::Network,
    target::Union{Real,AbstractVecOrMat{<:Real}};
    unknowns,
    outputs=nothing,
    tolerance=nothing,
) where {T<:Float}
    writable("x", x, (net.input_count, rows_of(x)...))
    found = from_zero("unknowns", unknowns, net.input_count)
    count = length(found)
    met = isnothing(outputs) ? C_NULL : from_zero("outputs", outputs, net.output_count)
    isnothing(outputs) || check_size("outputs", met, (count,))
    allowed = isnothing(tolerance) ? C_NULL : for_each("tolerance", tolerance, count)
    goals = target isa Real ? [target] : target
    goals = x isa AbstractMatrix ? as_table(goals) : goals
    check_size("target", goals, (count, rows_of(x)...))
    solved = Vector{Int32}(undef, size(x, 2))
    check(call_solve(T, net, readable(T, goals), x, found, met, allowed, solved))
    return x isa AbstractVector ? solved[1] == 1 : solved .== 1
end

function from_zero(name, columns, count)
    all(in(1:count), columns) && return vec(Int64[column - 1 for column in columns])
    throw(ArgumentError("$name is $columns; they count from 1 to $count"))
end

for_each(name, value::Real, count) = fill(Float64(value), count)
for_each(name, values, count) = check_size(name, collect(Float64, values), (count,))

call_solve(::Type{Float64}, net, target, x, found, met, allowed, solved) = @ccall libuat.uat_solve(
    net::Handle, target::Ptr{Float64}, x::Ptr{Float64}, length(solved)::Int64, found::Ptr{Int64},
    met::Ptr{Int64}, length(found)::Int64, allowed::Ptr{Float64}, x::Ptr{Float64},
    solved::Ptr{Int32}
)::Int32
call_solve(::Type{Float32}, net, target, x, found, met, allowed, solved) =
    @ccall libuat.uat_solve_f32(
        net::Handle, target::Ptr{Float32}, x::Ptr{Float32}, length(solved)::Int64,
        found::Ptr{Int64}, met::Ptr{Int64}, length(found)::Int64, allowed::Ptr{Float64},
        x::Ptr{Float32}, solved::Ptr{Int32}
    )::Int32

"""
    jacobian_bounds(net, lower, upper; options...) -> (; low, high, gap)

Limits that each slope provably keeps over the box, in the shape of `jacobian`: `(inputs, outputs)`.
Neither limit is further than `gap` from a slope that is reached.
"""
function jacobian_bounds(net::Network, lower, upper; options...)
    from, to = for_each("lower", lower, net.input_count), for_each("upper", upper, net.input_count)
    low, high, gap = (Matrix{Float64}(undef, net.input_count, net.output_count) for _ in 1:3)
    with_options(options) do settings
        check(@ccall libuat.uat_jacobian_bounds(
            net::Handle, from::Ptr{Float64}, to::Ptr{Float64}, settings::Handle, low::Ptr{Float64},
            high::Ptr{Float64}, gap::Ptr{Float64}, C_NULL::Ptr{Float64}, C_NULL::Ptr{Float64}
        )::Int32)
    end
    return (; low, high, gap)
end
