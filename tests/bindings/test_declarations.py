"""Holds what each binding declares to uat.h. A binding may leave functions out."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEADER = re.sub(r"/\*.*?\*/", "", (ROOT / "include/uat/uat.h").read_text(), flags=re.DOTALL)
DEFINES = {name: int(n) for name, n in re.findall(r"#define UAT_(\w+) \(?(-?\d+)", HEADER)}
STATUSES = re.findall(r"#define UAT_(\w+)", HEADER.split("uat_status;")[1].split("UAT_API")[0])


def source(pattern):
    return "\n".join(path.read_text() for path in sorted(ROOT.glob(f"bindings/{pattern}")))


def c_type(text):
    """(const, base, stars), as in (True, "double", 1). A list of strings has the base "texts"."""
    if re.fullmatch(r"\s*const char\* const\*\s*", text):
        return True, "texts", 1
    base = re.sub(r"\bconst\b|[*\s]", "", text)
    return "const" in text, "int32_t" if base == "uat_status" else base, text.count("*")


def c_signature(result, arguments):
    listed = [] if arguments == "void" else arguments.split(",")
    return [c_type(result), *(c_type(re.sub(r"\w+$", "", argument)) for argument in listed)]


# Each function's result, then its arguments.
SIGNATURES = {
    name: c_signature(result, arguments)
    for pattern in (
        r"UAT_API ([\w *]+?)(uat_\w+)\(([^)]*)\)",
        r"typedef (\w+) \(\*(\w+)\)\((.*?)\)",
    )
    for result, name, arguments in re.findall(pattern, HEADER, re.DOTALL)
}


def assert_declared(declarations, spellings):
    """`spellings` gives the ways in which the language may write a C type."""
    assert len(declarations) > 30
    for name, types in declarations:
        assert len(types) == len(SIGNATURES[name]), name
        for written, wanted in zip(types, SIGNATURES[name], strict=True):
            assert written in spellings(*wanted), f"{name}: {written} for {wanted}"


def test_rust():
    names = {"double": "f64", "float": "f32", "int64_t": "i64", "int32_t": "i32"}
    names |= {"char": "c_char", "void": "c_void", "texts": "*const c_char"}

    def spellings(const, base, stars):
        if (base, stars) == ("void", 0):
            return [""]
        pointers = "*mut " * (stars - 1) + ("*const " if const else "*mut ") * (stars > 0)
        return [pointers + names.get(base, base)]

    text = source("rust/src/sys.rs")
    found = re.findall(r"pub (?:fn|type) (\w+)[^(;]*\(([^)]*)\)(?: -> ([^;]+))?;", text)
    assert len(found) == len(re.findall(r"\bfn\b", text))
    types = [(name, [result, *re.findall(r": ([^,]+)", listed)]) for name, listed, result in found]
    assert_declared(types, spellings)

    kinds = re.findall(r"^    (\w+) = (-?\d+),", source("rust/src/error.rs"), re.MULTILINE)
    assert kinds
    for name, number in kinds:
        assert DEFINES[re.sub(r"\B([A-Z])", r"_\1", name).upper()] == int(number)


def test_julia():
    names = {"double": "Float64", "float": "Float32", "int64_t": "Int64", "int32_t": "Int32"}
    names |= {"char": "UInt8", "void": "Cvoid", "texts": "Cstring"}

    def spellings(const, base, stars):
        if (const, base) == (True, "char"):
            return ["Cstring" if stars == 1 else "Ref{Cstring}"]
        if base.startswith("uat_") or (base, stars) == ("void", 1):
            return ["Ref{Handle}" if stars == 2 else "Handle"]
        return [f"Ptr{{{names[base]}}}", f"Ref{{{names[base]}}}"] if stars else [names[base]]

    text = source("julia/src/*.jl")
    found = re.findall(r"@ccall libuat\.(\w+)\(((?:[^()]|\([^()]*\))*)\)::(\w+)", text)
    assert len(found) == text.count("ccall")
    types = [
        (name, [result, *re.findall(r"::([\w{}]+)", listed)]) for name, listed, result in found
    ]
    callbacks = {"on_progress": "uat_progress_callback", "on_points": "uat_function_callback"}
    callbacks["on_labels"] = "uat_regions_callback"
    for name, result, listed in re.findall(r"@cfunction\((\w+), (\w+), \((.*?)\)\)", text):
        types.append((callbacks.pop(name), [result, *listed.split(", ")]))
    assert not callbacks
    assert_declared(types, spellings)
    assert f"const TOLERANCE_NOT_MET = {DEFINES['TOLERANCE_NOT_MET']}\n" in text


def test_fortran():
    names = {"double": "real(c_double)", "float": "real(c_float)", "char": "character(kind=c_char)"}
    names |= {"int64_t": "integer(c_int64_t)", "int32_t": "integer(c_int32_t)"}
    names |= {"texts": "type(c_ptr)"}

    def spellings(const, base, stars):
        if base.endswith("_callback"):
            return ["type(c_funptr), value"]
        if stars == 2:
            return ["type(c_ptr), intent(out)"]
        if stars == 1:
            return ["type(c_ptr), value", f"{names.get(base)}, intent({'in' if const else 'out'})"]
        return ["" if base == "void" else f"{names[base]}, value"]

    text, types = source("fortran/declarations.f90"), []
    interface = r'c_(\w+)\(([\w, ]*)\)[ &\n]+bind\(c, name="uat_\1"\)(.*?)\n    end '
    for name, listed, body in re.findall(interface, text, re.DOTALL):
        lines = re.findall(r"^ *(.*) :: (.*)", body, re.MULTILINE)
        kinds = {word: kind for kind, words in lines for word in re.findall(r"\w+", words)}
        result = f"{kinds[f'c_{name}']}, value" if f"c_{name}" in kinds else ""
        types.append((f"uat_{name}", [result, *map(kinds.get, re.findall(r"\w+", listed))]))
    assert len(types) == text.count("bind(c")
    assert_declared(types, spellings)

    codes = re.findall(r"UAT_(\w+) = (-?\d+)", source("fortran/status.f90"))
    assert {name: int(n) for name, n in codes} == {name: DEFINES[name] for name in STATUSES}


@pytest.mark.parametrize("manifest", ["rust/Cargo.toml", "julia/Project.toml"])
def test_the_version_is_the_librarys(manifest):
    version = ".".join(str(DEFINES[f"VERSION_{part}"]) for part in ("MAJOR", "MINOR", "PATCH"))
    assert f'\nversion = "{version}"\n' in source(manifest)
