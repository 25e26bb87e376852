"""Finding the names of a table's columns."""

import re

import numpy as np
import pytest

import saved_tables
from saved_tables import BODY, SPACED, VALUES, cases, each_line, read_file
from uat._cli.messages import DataError

read = saved_tables.read  # a fixture


def test_names(read):
    assert read("# made, by, hand\nT,m1,m2\n" + BODY)[0] == ["T", "m1", "m2"]
    assert read("x,x,y\n" + BODY)[0] == ["x [1]", "x [2]", "y"]
    assert read("T,t,y\n" + BODY, "--target", "t")[0] == ["T", "y", "t"]
    assert read("%RH,T,y\n" + BODY)[0] == ["%RH", "T", "y"]
    assert read("Wind tunnel, run 3\nspeed,drag\n1,2.5\n")[0] == ["speed", "drag"]
    assert read("Na,K,Cl\n" + BODY)[0] == ["Na", "K", "Cl"]
    assert read("T,V,m\n(K),(l),(g)\n" + BODY)[0] == ["T", "V", "m"]
    assert read("t (s) u (m/s) F (kN m)\n" + SPACED)[0] == ["t (s)", "u (m/s)", "F (kN m)"]
    assert read('a,"b, c",d\n' + BODY, "--target", "b, c", "--inputs", "3,A")[0] == [
        "d",
        "a",
        "b, c",
    ]


@pytest.mark.parametrize("flags", [[], ["--header"]], ids=str)
@pytest.mark.parametrize("body", [BODY, each_line(BODY, "{},")], ids=["plain", "trailing"])
@cases(
    {
        "one": ["Mach (input)", "Altitude (ft, input)", "Thrust"],
        "all": ["u [m/s,in]", "f(a, g(b, c), d)", "k {x,y}"],
    }
)
def test_delimiters_inside_a_names_brackets(read, case, body, flags):
    content = ", ".join(case) + "\n" + body
    assert read(content, *flags) == (case, VALUES)
    names = [name.replace(",", ";") for name in case]
    assert read(content.replace(",", ";"), *flags) == (names, VALUES)


def test_brackets_in_comments_beside_quotes_and_across_columns(read):
    assert read("# u (m, in),v,w\n" + BODY)[0] == ["u (m, in)", "v", "w"]
    assert read('"u, 1",v (m, in),w\n' + BODY)[0] == ["u, 1", "v (m, in)", "w"]
    assert read("(u,v),w\n" + BODY)[0] == ["(u", "v)", "w"]


@pytest.mark.parametrize("flags", [[], ["--header"], ["--drop-incomplete"]], ids=str)
@cases(
    {
        "a bare comma": "speed, m/s,load,drag\n" + BODY,
        "an open bracket": "speed (m, s,load,drag\n" + BODY,
        "too many even with brackets": "u (m, s),v,w,z\n" + BODY,
        "split and padded": '"u (m","s)","v","w"\n' + each_line(BODY, "{},"),
        "too few": "speed,drag\n" + BODY,
        "spaces": "u v w z\n" + SPACED,
        "tabs": ("u,v,w,z\n" + BODY).replace(",", "\t"),
    }
)
def test_names_that_do_not_match_the_columns_are_refused(read, case, flags):
    with pytest.raises(DataError, match=r"\d (cells|names)"):
        read(case, *flags, "--inputs", "1", "--target", "2")


XFOIL = """\
 
       XFOIL         Version 6.99
 
 Calculated polar for: NACA 2412
 
 1 1 Reynolds number fixed          Mach number fixed
 
 xtrf =   1.000 (top)        1.000 (bottom)
 Mach =   0.000     Re =     1.000 e 6     Ncrit =   9.000
 
  alpha     CL        CD       CDp       CM    Top Xtr Bot Xtr
 ------- -------- --------- --------- -------- ------- -------
  -2.000   0.0222   0.00616   0.00091  -0.0541  0.7712  0.3541
   0.000   0.2371   0.00565   0.00058  -0.0520  0.6517  0.6796
   2.000   0.4496   0.00578   0.00085  -0.0481  0.5249  0.9672
   4.000   0.7146   0.00693   0.00112  -0.0573  0.3980  1.0000
"""  # noqa: W293


@pytest.mark.parametrize("flags", [[], ["--skip", "10"], ["--skip", "10", "--header"]], ids=str)
@pytest.mark.parametrize("space", " _")
def test_an_xfoil_polar_keeps_its_names(read, flags, space):
    names, values = read(XFOIL.replace(" Xtr", f"{space}Xtr"), *flags)
    assert names == ["alpha", "CL", "CD", "CDp", "CM", f"Top{space}Xtr", f"Bot{space}Xtr"]
    assert values == np.loadtxt(XFOIL.splitlines()[12:]).tolist()


def test_other_ruled_names(read):
    unbroken = re.sub("(?m)^ ---.*", "-" * 62, XFOIL)
    assert read(unbroken) == read(XFOIL)
    with pytest.raises(DataError, match=r"line 11 has 7 names above its ruled line.* 9 cells"):
        read(re.sub(r"(?m)(\.\d{4})$", r"\1  0.5  0.25", XFOIL))


def test_a_real_file_with_commas_in_its_names(data_dir):
    names, values = read_file(data_dir / "tables/turbofan_28k.csv")
    assert (names[1], names[-1]) == ("Altitude (ft, input)", "NOx Rate (lb/h, output)")
    assert values[0] == [0, 0, 21, 1446.4, 0, 842.2, 4.7876]
