"""Generated monitors in users' toolchains. tests/unit/test_monitor.c checks their meaning."""

import re
import shutil

import pytest

STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
STRICT_C = ["-std=c99", "-ffreestanding", *STRICT]
RESPONSES = [f"G(p{i} -> F q{i})" for i in range(130)]

# Between them, every template.
SPECS = {
    "nothing": "(G true | F false) & !(false U false)",
    "door": "bool open, locked\noneof motor { off, up, down }\n"
    "rule shut: G(up -> !open)\nrule G(open -> F locked)",
    "nibbles": "G(a & b & c -> F[0..12] (d | e))",
    "pairs": "oneof s { 0..299 }\nG(s = 1 -> F[0..20] s = 299)",
    "streams": "G(a -> F[0..300] b) & G(c -> F d)",
    "wide": "G(p0 & p1 | p2 & p3 | p4 & p5 -> F(p6 & p7 | p8 & p9 | p10 & p11))",
    "sliced": "\n".join(f"rule {rule}" for rule in [*RESPONSES, "G(p0 -> F[0..40] p9)"]),
    "keyed": "oneof x, y { a, b, c, d, e, f, g, h, i }\n"
    + "\n".join(f"rule G(x = {v} -> X(y = {v} U x = a))" for v in "abcdefghi"),
    "loose": "\n".join(f"rule G(p{i % 3} -> F[0..{17 + i}] p3)" for i in range(13)),
    "steps": "rule G(a -> F[3..1000] b) rule G(a -> c U[2..40] b) rule G(b -> G[0..40] !c)\n"
    "rule G(a -> !b S[2..50] c | O[20..] b & H[0..30] Y c | O[2000..9000] a)\n"
    "rule G(a & F c -> F[0..30] b U c) rule G(a -> F[0..30] G b) rule G(a -> X(!a U b))",
    "clock": "time t in us int n oneof k { 1, 5, 6 } bool a, b\n"
    "let rise = n - prev(n, 0) let steep = rise > 3 & k > 1\n"
    "rule G(steep -> F[1ms..2ms] b) rule G(a -> O[0..5us] b | O[9us..] b | O[900us..901us] b)\n"
    "rule G(a -> F[0..5ms] G[0..1ms] b) rule matches { a[*]; steep; [*] } rule G(k = 1 -> k != 5)",
    "names": 'bool int, class, "a*/b", "x-y", x_y, NULL, "??/", uint8_t, "é"\n'
    "bool NAMES_TABLED_RULE_COUNT\n"
    'oneof rule_ { count, "*/ #error" }\noneof satisfied { so_far, z }\n'
    'rule "*/ \\" ??/": G(int & "a*/b" -> F(class | "x-y" & !x_y | "??/" | "*/ #error"))\n'
    'rule state: G("é" -> X NULL)',
}


@pytest.fixture(scope="module")
def emitted(ltlfc, tmp_path_factory):
    """Every spec unrolled in all.c, and as a table in one header from all.h."""
    folder = tmp_path_factory.mktemp("monitors")
    for name, text in SPECS.items():
        emit = ["emit", "-f", text, "--target", "monitor", "-o", folder]
        ltlfc(*emit, "--name", name)
        ltlfc(*emit, "--name", f"{name}_tabled", "--style", "table", "--header-only")
    (folder / "all.h").write_text("".join(f'#include "{name}_tabled.h"\n' for name in SPECS))
    uses = "".join(
        f"int {n}_use({n}_monitor *m, const {n}_event *e, size_t count) {{\n"
        f"    return (int){n}_run(m, e, count) + (int){n}_rule_verdict(m, count);\n}}\n"
        for n in (f"{name}_tabled" for name in SPECS)
    )
    sources = "".join(f'#include "{name}.c"\n' for name in SPECS)
    (folder / "all.c").write_text(f'{sources}#include "all.h"\n{uses}')
    return folder


@pytest.mark.parametrize(
    "compiler",
    [
        "gcc -O2",
        "clang -O1",
        "arm-none-eabi-gcc -mthumb -mcpu=cortex-m0 -O0",
        "arm-none-eabi-gcc -mthumb -mcpu=cortex-m0 -Os",
        "arm-none-eabi-gcc -mthumb -mcpu=cortex-m4 -O2",
    ],
)
def test_strict_builds_need_nothing_and_have_no_variables(program, emitted, tmp_path, compiler):
    compiled = tmp_path / "all.o"
    flags = [*STRICT_C, "-fno-stack-protector"]
    program(*compiler.split())(*flags, "-c", emitted / "all.c", "-o", compiled)
    nm = program("arm-none-eabi-nm" if compiler.startswith("arm") else "nm")
    symbols = [line.split()[-2:] for line in nm(compiled).stdout.splitlines()]
    assert ["T", "door_step"] in symbols
    assert [name for kind, name in symbols if kind not in "TtRr"] == []
    exported = [name for kind, name in symbols if kind.isupper()]
    assert [name for name in exported if name.split("_")[0] not in SPECS] == []


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_all_of_it_is_valid_cpp(program, emitted, compiler):
    program(compiler)("-std=c++11", *STRICT, "-fsyntax-only", "-x", "c++", emitted / "all.c")


def test_reals_need_math_h_only_for_its_functions(ltlfc, program, tmp_path):
    for name, term in [("plain", "abs(x % y) / max(x, 2)"), ("waves", "sqrt(x) + sin(y)")]:
        emit = ["emit", "-f", f"double x float y G({term} < 1)", "--target", "monitor"]
        ltlfc(*emit, "--name", name, "--header-only", "-o", tmp_path)
        assert ("<math.h>" in (tmp_path / f"{name}.h").read_text()) == (name == "waves")
    (tmp_path / "both.c").write_text('#include "waves.h"\n#include "plain.h"\n')
    program("g++")("-std=c++11", *STRICT, "-fsyntax-only", "-x", "c++", tmp_path / "both.c")
    program("arm-none-eabi-gcc")(*STRICT_C, "-fsyntax-only", tmp_path / "plain.h")


@pytest.mark.parametrize(
    ("spec", "code", "state"),
    [
        ("G(a -> F[0..1000] b)", 500, 200),
        ("G(a -> F[10..20] b)", 600, 100),
        ("G(q & !r & F r -> (p -> F[3..10] s) U r)", 2000, 200),
        ("G(q & !r & F r -> F[0..1000](p | r) U r)", 2000, 1000),
    ],
)
def test_windows_are_small_on_a_cortex_m4(ltlfc, program, tmp_path, spec, code, state):
    ltlfc("emit", "-f", spec, "--target", "monitor", "-o", tmp_path)
    (tmp_path / "one.c").write_text('#include "spec.c"\nspec_monitor one;\n')
    program("arm-none-eabi-gcc")("-mthumb", "-mcpu=cortex-m4", "-Os", "-c", "one.c", cwd=tmp_path)
    text, _, zeroed = program("arm-none-eabi-size")(tmp_path / "one.o").stdout.split()[6:9]
    assert int(text) < code
    assert int(zeroed) < state


def test_rules_lets_and_comparisons_can_be_traced(ltlfc, tmp_path):
    spec = "double v bool LOCK\nlet fast = v > 9\n" + "".join(
        f"rule r{i}: G(fast -> F[0..{i}] (LOCK | v < 2))\n" for i in range(40)
    )
    ltlfc("emit", "-f", spec, "--target", "monitor", "--field-prefix", "in_", "-o", tmp_path)
    source = (tmp_path / "spec.c").read_text()
    assert source.count("event->in_v") == 2
    assert "e->in_fast = " in source
    assert re.search(r"/\* Line 42, rule r39: G\(.*\*/\nstatic inline void spec_check_r39", source)
    assert "bool in_LOCK;" in (tmp_path / "spec.h").read_text()


def test_many_rules_over_many_activities(ltlfc, tmp_path):
    model = "".join(f"Response[a{i}, a{(i + 1) % 1500}]\n" for i in range(1500))
    (tmp_path / "many.decl").write_text(model)
    ltlfc("emit", tmp_path / "many.decl", "--target", "monitor", "-o", tmp_path)
    assert "#define MANY_RULE_COUNT 1500u" in (tmp_path / "many.h").read_text()


def test_cpp_links_with_c_and_uses_the_documented_names(program, emitted, tmp_path):
    (tmp_path / "main.cpp").write_text("""
        #include "door.h"
        #include "door_tabled.h"
        #include <stdio.h>
        int main() {
            door_monitor m;
            door_tabled_monitor other;
            door_init(&m);
            door_tabled_init(&other);
            door_event e = {};
            e.open = true;
            puts(door_verdict_name(door_step(&m, e)));
            door_monitor copy = m;
            e.motor = DOOR_MOTOR_UP;
            puts(door_verdict_name(door_run(&copy, &e, 1)));
            printf("%s %d %d [%s]\\n", door_rule_name(DOOR_RULE_SHUT),
                   door_rule_verdict(&m, DOOR_RULE_SHUT) == DOOR_SATISFIED_SO_FAR,
                   door_tabled_current(&other) == DOOR_TABLED_VIOLATED_SO_FAR,
                   door_rule_name(DOOR_RULE_COUNT));
        }
    """)
    program("gcc")("-c", emitted / "door.c", "-o", tmp_path / "door.o")
    program("g++")(f"-I{emitted}", "main.cpp", "door.o", "-o", "main", cwd=tmp_path)
    assert program(tmp_path / "main")().stdout == "violated so far\nviolated\nshut 1 1 []\n"


def test_only_three_headers_and_no_goto(emitted):
    text = "".join(path.read_text() for path in emitted.iterdir())
    assert set(re.findall(r"#include <(.*)>", text)) == {"stdbool.h", "stddef.h", "stdint.h"}
    assert not re.search(r"\bgoto\b", text)


def test_every_name_is_prefixed(emitted):
    text = (emitted / "door.h").read_text() + (emitted / "door.c").read_text()
    defined = re.findall(
        r"^(?:#define |\} |[a-z][\w *]*[ *])(\w+)(?:[\[(;]| \d)", text, re.MULTILINE
    )
    assert "door_verdicts" in defined
    assert [name for name in defined if not name.lower().startswith("door_")] == []


def test_states_are_commented_with_shortest_traces(emitted):
    source = (emitted / "door.c").read_text()
    assert "/* After open,off: violated so far. */" in source
    assert "/* Line 4, rule rule_2: G(open -> F locked) */\nstatic uint8_t door_next_" in source
    assert "const bool holds = (e->motor != DOOR_MOTOR_UP) || !e->open;" in source
    assert "switch" not in (emitted / "door_tabled.h").read_text()


def test_a_value_whose_name_is_lost_keeps_it_in_a_comment(ltlfc, tmp_path):
    ltlfc("emit", "-f", 'oneof x { "开", shut }\nF shut', "--target", "monitor", "-o", tmp_path)
    header = (tmp_path / "spec.h").read_text()
    assert "/* 开 */\n    SPEC_X_0 = 0,\n    SPEC_X_SHUT = 1" in header


def test_the_header_says_whether_conflicts_show_early(emitted):
    assert "#define DOOR_SEES_CONFLICTS 1" in (emitted / "door.h").read_text()
    assert "#define SLICED_SEES_CONFLICTS 0" in (emitted / "sliced.h").read_text()


def test_the_table_takes_over_with_a_note_and_the_bytes_repeat(ltlfc, emitted, tmp_path):
    emit = ["emit", "-f", SPECS["streams"], "--target", "monitor", "--name", "streams"]
    assert "steps through a table" in ltlfc(*emit, "-o", tmp_path).stderr
    for file in ["streams.h", "streams.c"]:
        assert (tmp_path / file).read_bytes() == (emitted / file).read_bytes()


@pytest.mark.parametrize(
    ("spec", "culprit"),
    [("rule F a rule G !a", "the spec"), ("rule F a rule odd: a & !a", "rule odd")],
)
def test_an_unsatisfiable_spec_gets_a_warning(ltlfc, tmp_path, spec, culprit):
    result = ltlfc("emit", "-f", spec, "--target", "monitor", "-o", tmp_path)
    assert f"warning: {culprit} is unsatisfiable" in result.stderr


def test_a_guard_of_thousands_of_variables_is_a_table(ltlfc, tmp_path):
    spec = f"G({' | '.join(f'p{i}' for i in range(3000))})"
    result = ltlfc("emit", "-f", spec, "--target", "monitor", "-o", tmp_path, timeout=60)
    assert "steps through a table" in result.stderr


def test_a_rule_too_large_for_any_table_is_refused(ltlfc, tmp_path):
    spec = "oneof s { 0..4999 }\nrule slow: matches { {s = 0; s = 1}[*600] }"
    result = ltlfc("emit", "-f", spec, "--target", "monitor", "-o", tmp_path / "out", status=3)
    assert "rule slow" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("name", "defines"), [("door", []), ("keyed", ["-DKEYED_FAST_RUN=0"])])
def test_misra_findings_are_the_documented_ones(program, root, emitted, tmp_path, name, defines):
    for extension in "ch":  # cppcheck writes beside its input
        shutil.copy(emitted / f"{name}.{extension}", tmp_path)
    flags = ["--addon=misra", "--std=c99", "-q", "--template={id}", *defines]
    found = set(program("cppcheck")(*flags, tmp_path / f"{name}.c").stderr.split())
    manual = (root / "docs/monitors.md").read_text()
    documented = {f"misra-c2012-{rule}" for rule in re.findall(r"^\| (\d+\.\d+) \|", manual, re.M)}
    assert found
    assert found <= documented


def test_the_firmware_example(ltlfc, program, root, tmp_path):
    make = program("make", "-s", "-C", root / "examples/firmware")
    settings = [f"LTLFC={ltlfc.path.resolve()}", f"BUILD={tmp_path}"]
    lines = make(*settings, "run", "cortex-m", env={"MAKEFLAGS": ""}).stdout.splitlines()
    assert lines[2:5] == [
        "3: stopped, held by never_traps",
        "4: stopped, held by never_traps",
        "5: closing",
    ]
    assert lines[8:10] == ["9: travelling", "satisfied so far"]
    assert program("arm-none-eabi-nm")("-u", tmp_path / "cortex-m4.o").stdout == ""


def test_the_cmake_example_follows_its_spec(ltlfc, program, root, tmp_path):
    source, build = tmp_path / "with space", tmp_path / "build"
    shutil.copytree(root / "examples/cmake", source, ignore=shutil.ignore_patterns("build"))
    with (source / "CMakeLists.txt").open("a") as lists:
        lists.write(
            "ltlfc_add_monitor(inlined SPEC session.ltlf NAME other STYLE table HEADER_ONLY)\n"
            "ltlfc_add_monitor(timed SPEC timed.ltlf FIELD_PREFIX in_ FAILURES all CAPACITY 5)\n"
            "target_link_libraries(audit PRIVATE inlined timed)\n"
        )
    (source / "timed.ltlf").write_text("time t in s double x\nG(sin(x) > 0 -> F[0..1s] x < 0)")
    cmake, env = program("cmake"), {"MAKEFLAGS": ""}
    found = [f"-DLtlfc_DIR={root / 'cmake'}", f"-DLTLFC_EXECUTABLE={ltlfc.path.resolve()}"]
    cmake("-S", source, "-B", build, *found, env=env)
    cmake("--build", build, env=env)
    assert program(build / "audit")().stdout.splitlines() == [
        "billing: satisfied so far",
        "import: violated, fails writes_inside",
        "search: violated so far, fails logs_out_last",
    ]
    assert "static inline void other_init" in (build / "ltlfc/inlined/other.h").read_text()
    timed = (build / "ltlfc/timed/timed.h").read_text()
    assert all(part in timed for part in ["double in_x;", "timed_close", "requests[5]"])
    assert " -lm" in (build / "CMakeFiles/audit.dir/link.txt").read_text()

    with (source / "session.ltlf").open("a") as spec:
        spec.write("rule read_only: G !write\n")
    cmake("--build", build, env=env)
    assert "billing: violated, fails read_only" in program(build / "audit")().stdout
