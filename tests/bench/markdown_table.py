"""Prints a Markdown table a row at a time, so that a long run shows its progress."""


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(title, *columns):
    print(f"\n{title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def two_digits(value):
    """A measured figure to two significant digits, as 1,200, 0.48 or 2.6e-11."""
    rounded = float(f"{value:.2g}")
    if 0 < abs(rounded) < 0.01:
        return f"{rounded:.1e}".replace("e-0", "e-")
    return f"{rounded:,.0f}" if abs(rounded) >= 10 else f"{rounded:g}"
