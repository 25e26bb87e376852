"""
    std(net, x)

The standard deviation of the error at each row, noise included, in the shape of `net(x)`.
"""
std(net::Network, x::AbstractVecOrMat{<:Real}) = std!(outputs_for(net, x), net, x)
std(net::Network, x::Real) = std(net, [x])

"""
    std!(deviations, net, x) -> deviations

`std(net, x)`, in place and in the precision of `deviations`, which must not overlap `x`.
"""
function std!(
    deviations::AbstractVecOrMat{T}, net::Network, x::AbstractVecOrMat{<:Real}
) where {T<:Float}
    writable("deviations", deviations, (net.output_count, rows_of(x)...))
    check(call_std(T, net, inputs_for(net, T, x), size(x, 2), deviations))
    return deviations
end

call_std(::Type{Float64}, net, x, rows, out) =
    @ccall libuat.uat_std(net::Handle, x::Ptr{Float64}, rows::Int64, out::Ptr{Float64})::Int32
call_std(::Type{Float32}, net, x, rows, out) =
    @ccall libuat.uat_std_f32(net::Handle, x::Ptr{Float32}, rows::Int64, out::Ptr{Float32})::Int32

"""
    interval(net, x; level=0.9) -> (low, high)

The limits that hold the share `level` of new targets, on average over rows like those that were
fitted. Each has the shape of `net(x)`.
"""
interval(net::Network, x::AbstractVecOrMat{<:Real}; level::Real=0.9) =
    interval!(outputs_for(net, x), outputs_for(net, x), net, x; level)
interval(net::Network, x::Real; level::Real=0.9) = interval(net, [x]; level)

"""
    interval!(low, high, net, x; level=0.9) -> (low, high)

`interval(net, x; level)`, in place. No two of the arrays may overlap.
"""
function interval!(
    low::AbstractVecOrMat{T},
    high::AbstractVecOrMat{T},
    net::Network,
    x::AbstractVecOrMat{<:Real};
    level::Real=0.9,
) where {T<:Float}
    writable("low", low, (net.output_count, rows_of(x)...))
    writable("high", high, size(low))
    check(call_interval(T, net, inputs_for(net, T, x), size(x, 2), level, low, high))
    return low, high
end

call_interval(::Type{Float64}, net, x, rows, level, low, high) = @ccall libuat.uat_interval(
    net::Handle, x::Ptr{Float64}, rows::Int64, level::Float64, low::Ptr{Float64}, high::Ptr{Float64}
)::Int32
call_interval(::Type{Float32}, net, x, rows, level, low, high) = @ccall libuat.uat_interval_f32(
    net::Handle, x::Ptr{Float32}, rows::Int64, level::Float64, low::Ptr{Float32}, high::Ptr{Float32}
)::Int32

"""
    in_support(net, x) -> Bool

Whether one row is near those that were fitted. For an approximation it is `in_domain`.
"""
function in_support(net::Network, x::AbstractVector{<:Real})
    T, inside = precision_of(x), Ref{Int32}(0)
    check(call_in_support(T, net, inputs_for(net, T, x), inside))
    return inside[] == 1
end

in_support(net::Network, x::Real) = in_support(net, [x])

call_in_support(::Type{Float64}, net, x, inside) =
    @ccall libuat.uat_in_support(net::Handle, x::Ptr{Float64}, 1::Int64, inside::Ref{Int32})::Int32
call_in_support(::Type{Float32}, net, x, inside) = @ccall libuat.uat_in_support_f32(
    net::Handle, x::Ptr{Float32}, 1::Int64, inside::Ref{Int32}
)::Int32
