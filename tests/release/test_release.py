"""What a release offered still works: see docs/development.md."""

import json

import pytest
from probes import HERE, NAMES, Probes, ask


def broken_promises(then, now, where=""):
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key in now:
                yield from broken_promises(value, now[key], f"{where}/{key}")
            else:
                yield f"{where}/{key} is gone"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from broken_promises(*pair, f"{where}/{index}")
    elif now != (pytest.approx(then, rel=1e-3, abs=1e-5) if isinstance(then, float) else then):
        yield f"{where} was {then!r} and is {now!r}"


@pytest.fixture(scope="session")
def probes(program, ltlfc, cc, tmp_path_factory):
    return Probes(program, ltlfc, cc, tmp_path_factory.mktemp("release"))


@pytest.mark.parametrize("name", NAMES)
def test_the_answers_stand(probes, name):
    recorded = json.loads((HERE / "answers" / f"{name}.json").read_text())
    assert list(broken_promises(recorded, ask(probes, name))) == []


def test_only_additions_pass():
    then = {"a": [1.0, {"b": "x"}]}
    assert not list(broken_promises(then, {"a": [1.00001, {"b": "x", "c": 1}], "d": 2}))
    for now in ({}, {"a": [1.0]}, {"a": [1.1, {"b": "x"}]}, {"a": [1.0, {"b": "y"}]}):
        assert len(list(broken_promises(then, now))) == 1
