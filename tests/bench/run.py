"""Times uat beside ONNX Runtime, JAX and Eigen, and prints Markdown tables."""

import argparse
import platform
import re
from pathlib import Path

import peers
import sections
import timing

import uat

SECTIONS = {
    "batch": sections.batch,
    "other-shapes": sections.other_shapes,
    "gradient": sections.gradient,
    "row-c": sections.row_c,
    "row-python": sections.row_python,
    "pieces": sections.pieces,
    "sizes": sections.sizes,
    "threads": sections.threads,
    "memory": sections.memory,
    "saturated": sections.saturated,
    "avx2": sections.avx2,
}


def positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def widths(text):
    if len([positive(width) for width in text.split("-")]) < 2:
        raise ValueError(text)
    return text


def parse_settings():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--programs", type=Path, required=True, help="where bench_one_row is")
    parser.add_argument("--dtype", choices=["float32", "float64"], dest="dtypes", action="append")
    parser.add_argument("--rows", type=positive, default=16_384, help="in a batch")
    parser.add_argument("--repeats", type=positive, default=25, help="samples of each contender")
    parser.add_argument(
        "--shape", type=widths, dest="shapes", action="append", help="as in 5-37-3; may be repeated"
    )
    settings = parser.parse_args()
    if unknown := set(settings.sections) - set(SECTIONS):
        parser.error(f"no section {min(unknown)!r}; choose from {', '.join(SECTIONS)}")
    return settings


def main():
    settings = parse_settings()
    timing.keep_freed_memory()
    build = uat.build_info()
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{cpu[1] if cpu else platform.machine()}; uat {build['version']} on {build['simd']},")
    print(f"with {build['compiler']} and {build['blas']};\n{peers.VERSIONS}.")
    for name in settings.sections or SECTIONS:
        SECTIONS[name](settings)


if __name__ == "__main__":
    main()
