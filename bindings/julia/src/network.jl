"""
    Network(widths; options...)

A network with a seeded random start. `widths` gives the inputs, each hidden layer and the outputs.
The defaults are sigmoid and no output bias.

`net(x)` evaluates a matrix `(inputs, rows)`, or one row, given as a vector or for one input as a
number. One row's outputs are always a vector. Any number of threads may evaluate at once.
"""
mutable struct Network
    handle::Handle
    const input_count::Int
    const output_count::Int

    global function adopt(handle::Handle)
        inputs = @ccall libuat.uat_input_count(handle::Handle)::Int64
        outputs = @ccall libuat.uat_output_count(handle::Handle)::Int64
        finalizer(new(handle, inputs, outputs)) do net
            @ccall libuat.uat_destroy(net::Handle)::Cvoid
            net.handle = C_NULL
        end
    end
end

# A call that is given the network itself keeps it from being collected.
Base.unsafe_convert(::Type{Handle}, net::Network) = net.handle

"The network that `call` stores."
function made_by(call)
    model = Ref{Handle}(C_NULL)
    check(call(model))
    return adopt(model[])
end

function Network(widths::Union{AbstractVector{<:Integer},Tuple{Vararg{Integer}}}; options...)
    list = collect(Int64, widths)
    with_options(options) do settings
        made_by() do out
            @ccall libuat.uat_create(
                list::Ptr{Int64}, length(list)::Int64, settings::Handle, out::Ref{Handle}
            )::Int32
        end
    end
end

Base.copy(net::Network) =
    made_by(out -> @ccall libuat.uat_copy(net::Handle, out::Ref{Handle})::Int32)
Base.deepcopy_internal(net::Network, seen::IdDict) = get!(() -> copy(net), seen, net)
Base.broadcastable(net::Network) = Ref(net)

function Base.show(io::IO, net::Network)
    # Unchecked, so that a finalized network still prints.
    pieces = call_piece_count(net)
    print(io, "Network(", net.input_count, " => ", net.output_count)
    print(io, pieces > 1 ? ", $pieces pieces)" : ")")
end

"""
    load(path) -> Network
"""
load(path::AbstractString) =
    made_by(out -> @ccall libuat.uat_load(path::Cstring, out::Ref{Handle})::Int32)

"""
    save(path, net)

Writes a model file, which is replaced whole or not at all.
"""
function save(path::AbstractString, net::Network)
    check(@ccall libuat.uat_save(net::Handle, path::Cstring)::Int32)
    return nothing
end

inputs_for(net, ::Type{T}, x) where {T} =
    readable(T, check_size("x", x, (net.input_count, rows_of(x)...)))

outputs_for(net, x) = Array{precision_of(x)}(undef, net.output_count, rows_of(x)...)

(net::Network)(x::AbstractVecOrMat{<:Real}) = apply!(outputs_for(net, x), net, x)
(net::Network)(x::Real) = net([x])

"""
    apply!(y, net, x) -> y

`net(x)`, in place and in the precision of `y`, which must not overlap `x`.
"""
function apply!(y::AbstractVecOrMat{<:Float}, net::Network, x::AbstractVecOrMat{<:Real})
    writable("y", y, (net.output_count, rows_of(x)...))
    check(call_apply(eltype(y), net, inputs_for(net, eltype(y), x), size(x, 2), y))
    return y
end

call_apply(::Type{Float64}, net, x, rows, y) =
    @ccall libuat.uat_apply(net::Handle, x::Ptr{Float64}, rows::Int64, y::Ptr{Float64})::Int32
call_apply(::Type{Float32}, net, x, rows, y) =
    @ccall libuat.uat_apply_f32(net::Handle, x::Ptr{Float32}, rows::Int64, y::Ptr{Float32})::Int32

"""
    jacobian(net, x)

The exact derivatives, `(inputs, outputs)` or `(inputs, outputs, rows)`. Each column is one output's
gradient, so this is the transpose of the textbook's matrix.
"""
function jacobian(net::Network, x::AbstractVecOrMat{<:Real})
    T = precision_of(x)
    y = Array{T}(undef, net.output_count, rows_of(x)...)
    return jacobian!(Array{T}(undef, net.input_count, size(y)...), y, net, x)
end

jacobian(net::Network, x::Real) = jacobian(net, [x])

"""
    jacobian!(J, y, net, x) -> J

The derivatives and the values together, in place.
"""
function jacobian!(
    J::AbstractArray{T}, y::AbstractVecOrMat{T}, net::Network, x::AbstractVecOrMat{<:Real}
) where {T<:Float}
    writable("y", y, (net.output_count, rows_of(x)...))
    writable("J", J, (net.input_count, size(y)...))
    check(call_jacobian(T, net, inputs_for(net, T, x), size(x, 2), y, J))
    return J
end

call_jacobian(::Type{Float64}, net, x, rows, y, J) = @ccall libuat.uat_jacobian(
    net::Handle, x::Ptr{Float64}, rows::Int64, y::Ptr{Float64}, J::Ptr{Float64}
)::Int32
call_jacobian(::Type{Float32}, net, x, rows, y, J) = @ccall libuat.uat_jacobian_f32(
    net::Handle, x::Ptr{Float32}, rows::Int64, y::Ptr{Float32}, J::Ptr{Float32}
)::Int32

"""
    in_domain(net, x) -> Bool

Whether one row lies in the box that the network was made for, and has no negative label.
"""
function in_domain(net::Network, x::AbstractVector{<:Real})
    T, inside = precision_of(x), Ref{Int32}(0)
    check(call_in_domain(T, net, inputs_for(net, T, x), inside))
    return inside[] == 1
end

in_domain(net::Network, x::Real) = in_domain(net, [x])

call_in_domain(::Type{Float64}, net, x, inside) =
    @ccall libuat.uat_in_domain(net::Handle, x::Ptr{Float64}, 1::Int64, inside::Ref{Int32})::Int32
call_in_domain(::Type{Float32}, net, x, inside) = @ccall libuat.uat_in_domain_f32(
    net::Handle, x::Ptr{Float32}, 1::Int64, inside::Ref{Int32}
)::Int32

"""
    region(net, x) -> Int

The label of one row, which is 0 for a network made without `regions`.
"""
function region(net::Network, x::AbstractVector{<:Real})
    T, label = precision_of(x), Ref{Int32}(0)
    check(call_region(T, net, inputs_for(net, T, x), label))
    return Int(label[])
end

region(net::Network, x::Real) = region(net, [x])

call_region(::Type{Float64}, net, x, label) =
    @ccall libuat.uat_region(net::Handle, x::Ptr{Float64}, 1::Int64, label::Ref{Int32})::Int32
call_region(::Type{Float32}, net, x, label) =
    @ccall libuat.uat_region_f32(net::Handle, x::Ptr{Float32}, 1::Int64, label::Ref{Int32})::Int32

"""
    piece_count(net) -> Int

The number of pieces, which is 1 for a plain network.
"""
piece_count(net::Network) = check(call_piece_count(net))

call_piece_count(net) = @ccall libuat.uat_piece_count(net::Handle)::Int64
