import json
import xml.etree.ElementTree as ElementTree

RESPONSE = "G(a -> F b)"
SVG = "{http://www.w3.org/2000/svg}"


def guards(ltlfc, *spec):
    return {edge["guard"] for edge in ltlfc.json("show", *spec)["edges"]}


def test_guards_are_short(ltlfc):
    assert guards(ltlfc, "-f", RESPONSE) == {"!a | b", "a & !b", "b", "!b"}
    assert "a & b | c & d" in guards(ltlfc, "-f", "a & b | c & d | a & b & c")
    assert guards(ltlfc, "-f", "oneof v {a, b, c, d} rule F a") == {"a", "!a", "true"}
    assert "x != a" in guards(ltlfc, "-f", "oneof x, y {a, b, c} rule F x = a")


def test_json_runs_as_the_automaton(ltlfc):
    automaton = ltlfc.json("show", "-f", RESPONSE)

    def accepts(*steps):
        state = automaton["initial"]
        for step in steps:
            [state] = [
                edge["to"]
                for edge in automaton["edges"]
                if edge["from"] == state
                and any(all((v in step) in cube[v] for v in cube) for cube in edge["cubes"])
            ]
        return state in automaton["accepting"]

    assert automaton["states"] == 3
    assert accepts("a", "", "b") and accepts("ab") and accepts("")
    assert not accepts("b", "a", "") and not accepts()


def test_names_stay_text_in_a_picture(ltlfc, tmp_path):
    name = '<b>&amp; \\N "q"'
    ltlfc("show", "-f", f"F {json.dumps(name)}", "-o", tmp_path / "picture.svg")
    labels = [text.text for text in ElementTree.parse(tmp_path / "picture.svg").iter(SVG + "text")]
    assert json.dumps(name) in labels


def test_svg_without_graphviz(ltlfc):
    result = ltlfc("show", "-f", "a", "--format", "svg", env={"PATH": "/nonexistent"}, status=4)
    assert "Graphviz" in result.stderr and result.stdout == ""


def test_a_parity_is_refused_not_written(ltlfc):
    parity = " xor ".join(f"p{i}" for i in range(40))
    assert "too long to write" in ltlfc("show", "-f", parity, status=3).stderr


def test_a_wide_guard_is_written(ltlfc):
    wide = " | ".join(f"p{i}" for i in range(100))
    assert wide in guards(ltlfc, "-f", f"G({wide})")
