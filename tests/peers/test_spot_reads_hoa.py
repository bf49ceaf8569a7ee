"""Spot reads our HOA, and finds it equal to its own automaton for the same formula."""

import os
from pathlib import Path

import pytest

ONE_OF = "G((a & !b & !c) | (!a & b & !c) | (!a & !b & c))"
CASES = [
    ("G(a -> F b)", "G(a -> F b)"),
    ("a U (b & X c)", "a U (b & X[!] c)"),
    ('G("two words" -> WX !b)', 'G("two words" -> X !b)'),
    ("oneof v {a, b, c} rule G(a -> X b) & F c", f"G(a -> X[!] b) & F c & {ONE_OF}"),
]


@pytest.mark.parametrize(("ours", "theirs"), CASES)
def test_same_language(ltlfc, program, tmp_path, ours, theirs):
    spot = Path(os.environ["SPOT_BIN"])
    autfilt = program(spot / "autfilt")
    ltlfc("show", "-f", ours, "-o", tmp_path / "ours.hoa")
    assert autfilt(tmp_path / "ours.hoa", "--stats=%s %d").stdout.split() == [
        str(ltlfc.json("stats", "-f", ours)["states"]),
        "1",
    ]
    padded = program(spot / "ltlfilt")("--from-ltlf", "-f", theirs).stdout.strip()
    (tmp_path / "theirs.hoa").write_text(program(spot / "ltl2tgba")("-B", "-f", padded).stdout)
    ours_padded = pad(ltlfc.json("show", "-f", ours), (tmp_path / "ours.hoa").read_text())
    autfilt("--equivalent-to", tmp_path / "theirs.hoa", input=ours_padded)


def pad(automaton, hoa):
    """The Büchi automaton of the accepted traces, followed by steps that are not `alive`."""
    head, body = hoa.split("--BODY--\n")
    states, count = automaton["states"], int(head.split("AP: ")[1].split()[0])
    lines = []
    for line in head.splitlines():
        if line.startswith("AP:"):
            line = line.replace(f"AP: {count}", f"AP: {count + 1}") + ' "alive"'
        lines.append(f"States: {states + 1}" if line.startswith("States:") else line)
    lines.append("--BODY--")
    for line in body.splitlines()[:-1]:
        if line.endswith("{0}"):
            lines += [line.removesuffix("{0}"), f"[!{count}] {states}"]
        else:
            lines.append(line.replace("[", f"[{count}&(").replace("]", ")]"))
    return "\n".join([*lines, f"State: {states} {{0}}", f"[!{count}] {states}", "--END--\n"])
