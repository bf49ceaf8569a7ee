"""The lint that keeps includes running one way."""

import sys

import pytest

TREES = {
    "modules include": {"runtime/a/x.c": "a/y.h", "runtime/a/y.h": "a/x.h", "runtime/a/x.h": ""},
    "folders include": {
        "runtime/a/x.c": "b/y.h",
        "runtime/b/z.c": "a/w.h",
        "runtime/b/y.h": "",
        "runtime/a/w.h": "",
    },
    "includes the compiler": {"runtime/a/x.c": "b/y.h", "compiler/b/y.h": ""},
    "": {"compiler/a/x.c": "a/x.h", "compiler/a/x.h": "b/y.h", "runtime/b/y.h": ""},
}


@pytest.mark.parametrize("fault", TREES)
def test_each_kind_of_cycle_is_named(program, root, tmp_path, fault):
    for name, included in TREES[fault].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f'#include "{included}"\n' if included else "")
    lint = program(sys.executable, root / "scripts/check_includes.py")
    assert fault in lint(tmp_path, status=1 if fault else 0).stdout
