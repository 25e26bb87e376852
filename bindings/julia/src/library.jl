libuat::String = Sys.iswindows() ? "uat.dll" : Sys.isapple() ? "libuat.1.dylib" : "libuat.so.1"

function __init__()
    global libuat = get(ENV, "UAT_LIBRARY", libuat)
end

const Handle = Ptr{Cvoid}
const TOLERANCE_NOT_MET = 1

"A failure in the library. `status` is one of the negative codes of uat.h."
struct Error <: Exception
    status::Int32
    message::String
end

Base.showerror(io::IO, error::Error) = print(io, "UAT.Error: ", error.message)

last_error() = unsafe_string(@ccall libuat.uat_last_error()::Cstring)

check(status) = status < 0 ? throw(Error(status, last_error())) : status

"Runs `use` on the handle that `create` stores, and then frees it."
function with_handle(use, create, destroy)
    handle = Ref{Handle}(C_NULL)
    try
        check(create(handle))
        return use(handle[])
    finally
        destroy(handle[])
    end
end

"""
    set_num_threads(threads)

Sets how many threads one call may use. 0 restores the default.
"""
function set_num_threads(threads::Integer)
    check(@ccall libuat.uat_set_num_threads(threads::Int64)::Int32)
    return nothing
end
