# Inputs count from 1, as Julia's rows do. An index is a value in x, and counts from 0 as in C.

function c_input(input, count)
    input in 1:count && return input - 1
    throw(ArgumentError("there is no input $input; they count from 1 to $count"))
end

"""
    category_count(net, input) -> Int

The number of an input's labels, which is 0 unless it is a category. Inputs count from 1.
"""
function category_count(net::Network, input::Integer)
    column = c_input(input, net.input_count)
    return Int(check(@ccall libuat.uat_category_count(net::Handle, column::Int64)::Int64))
end

"""
    category_label(net, input, index) -> String

The label that a value of `x` stands for. Inputs count from 1, and indices from 0.
"""
function category_label(net::Network, input::Integer, index::Real)
    column = c_input(input, net.input_count)
    read_label(text, capacity, count) = @ccall libuat.uat_category_label(
        net::Handle, column::Int64, index::Int64, text::Ptr{UInt8}, capacity::Int64,
        count::Ref{Int64},
    )::Int32
    return String(read_all(read_label, UInt8))
end

"""
    category_index(net, input, label) -> Int

The value to put in `x` for a label, from 0 up. A label that the fit never saw is an error.
"""
function category_index(net::Network, input::Integer, label::Word)
    column, index = c_input(input, net.input_count), Ref{Int64}()
    status = @ccall libuat.uat_category_index(
        net::Handle, column::Int64, label::Cstring, index::Ref{Int64}
    )::Int32
    check(status)
    return Int(index[])
end

function set_categories(data, column, labels::Union{AbstractVector,Tuple})
    texts = String[string(label) for label in labels]
    any(contains('\0'), texts) && throw(ArgumentError("a label must not hold a NUL"))
    status = @ccall libuat.uat_data_set_categories(
        data::Handle, column::Int64, texts::Ptr{Cstring}, length(texts)::Int64
    )::Int32
    check(status)
end
