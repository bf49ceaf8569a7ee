"""`import ltlfc`, from the folder that `make python` puts together."""

import copy
import itertools
import os
import pickle
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock

import ltlfc
import nbclient
import nbformat
import numpy as np
import pandas as pd
import torch

ROOT = Path(__file__).resolve().parents[2]
RESPONSE = "G(a -> F b)"
DOOR = ROOT / "examples/firmware/door.ltlf"
PROBS = np.array([[[0.9, 0.1], [0.3, 0.7]]])


def setUpModule():
    folder = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    unittest.enterModuleContext(mock.patch.dict(os.environ, LTLFC_CACHE=folder))


def start_python(code, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", "import sys; sys.modules['torch'] = None\n" + code],
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def without_compiler():
    """With flags of its own, so that nothing compiled is found in the cache."""
    return mock.patch.dict(os.environ, CC="no-such-compiler")


class Compiling(unittest.TestCase):
    def test_an_error_has_its_caret(self):
        with self.assertRaises(ltlfc.InputError) as caught:
            ltlfc.compile("bool a\nrule G(a -> )")
        error = caught.exception
        self.assertEqual((error.line, error.column), (2, 13))
        self.assertRegex(str(error), r"rule G\(a -> \)\n +\^")
        self.assertRaisesRegex(ValueError, "pathlib.Path", ltlfc.compile, "door.ltlf")
        spec = ltlfc.compile("G(a -> X[12] b)", max_states=100)
        self.assertRaisesRegex(ltlfc.LimitError, "100 states|--max-states", spec.layer)

    def test_a_warning_is_given_from_the_cache_too(self):
        for _ in range(2):
            with self.assertWarnsRegex(ltlfc.SpecWarning, "first step") as caught:
                ltlfc.compile("H(ship -> O pay)")
            self.assertEqual(caught.filename, __file__)

    def test_a_spec_is_its_file_as_it_was(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "-odd name.ltlf")
            path.write_text("rule first: F a")
            before = ltlfc.compile(path)
            path.write_text("rule second: G(a & b)")
            self.assertEqual(ltlfc.compile(path).rules, ("second",))
        self.assertEqual((before.rules, before.columns), (("first",), ("a",)))

    def test_a_second_compile_starts_no_program(self):
        ltlfc.compile(RESPONSE, exclusive=True).layer()
        with mock.patch("subprocess.run", side_effect=AssertionError):
            spec = ltlfc.compile(RESPONSE, exclusive=True)
            self.assertEqual((spec.columns, spec.states), (("a", "b"), 2))
            self.assertTrue(spec.layer().engine.compiled)

    def test_processes_share_a_cache_and_need_no_pytorch(self):
        code = (
            "import ltlfc, numpy as np\n"
            "print(np.exp(ltlfc.compile('F c').layer()(np.full((1, 2, 1), 0.5))[0, 1]).round(3))"
        )
        with tempfile.TemporaryDirectory() as cache:
            racers = [start_python(code, LTLFC_CACHE=cache) for _ in range(3)]
            self.assertEqual([racer.communicate() for racer in racers], [("0.75\n", "")] * 3)
            self.assertEqual(list(Path(cache).glob("draft-*")), [])

    def test_with_no_compiler_the_tables_run_and_it_is_said_once(self):
        code = (
            "import ltlfc, numpy as np, warnings; warnings.simplefilter('always')\n"
            "for text in ('F d', 'G d'):\n"
            "    print(np.exp(ltlfc.compile(text).layer()(np.full((1, 2, 1), 0.5))[0, 1]).round(3))"
        )
        printed, said = start_python(code, CC="no-such-compiler").communicate()
        self.assertEqual((printed, said.count("no C compiler")), ("0.75\n0.25\n", 1))


class Using(unittest.TestCase):
    def test_the_layer_learns_and_pickles(self):
        layer = ltlfc.compile(RESPONSE, exclusive=True).layer(inputs="logits")
        logits = torch.tensor(PROBS).log().requires_grad_()
        accepted = pickle.loads(pickle.dumps(layer))(logits)[0, 1]
        accepted.backward()
        self.assertAlmostEqual(accepted.exp().item(), 0.7, 5)
        np.testing.assert_allclose(logits.grad, [[[0, 0], [-0.3, 0.3]]], atol=1e-5)

    def test_the_monitors_agree_with_and_without_a_compiler(self):
        spec = ltlfc.compile("bool a\noneof x { u, v }\nrule G(a -> F v)\nrule G(u -> WX u)")
        with without_compiler(), warnings.catch_warnings(action="ignore"):
            tables = spec.monitor()
            timed = ltlfc.compile("int n\nrule G(n > 0)")
            self.assertRaisesRegex(ltlfc.ToolchainError, "needs a C compiler", timed.monitor)
        compiled = pickle.loads(pickle.dumps(spec.monitor()))
        self.assertIsNot(type(tables), type(compiled))
        events = [{"a": a, "x": x} for a in (False, True) for x in "uv"]
        seen = set()
        for trace in itertools.product(events, repeat=3):
            pair = [copy.copy(tables), copy.copy(compiled)]
            for event in trace:
                ours, theirs = ((it.step(event), it.rules, it.finish()) for it in pair)
                self.assertEqual(ours, theirs)
                seen.add(ours[0])
        self.assertIn(ltlfc.Verdict.VIOLATED, seen)

    def test_a_spec_with_time_has_a_monitor_and_no_layer(self):
        spec = ltlfc.compile("time t in ms\nbool a, b\nrule late: G(a -> F[0..5ms] b)")
        monitor = spec.monitor()
        monitor.step("a", t=10)
        self.assertEqual(monitor.advance(16), ltlfc.Verdict.VIOLATED)
        self.assertEqual(monitor.last_failure("late"), ltlfc.Moment(1, 10))
        self.assertRaises(ltlfc.InputError, spec.layer)

    def test_check_takes_a_path_a_frame_or_a_trace(self):
        orders = ROOT / "examples/orders"
        model = ltlfc.compile(orders / "orders.decl")
        from_file = model.check(orders / "orders.csv")
        self.assertEqual((from_file["traces"], from_file["violated"]), (6, 4))
        frame = pd.read_csv(orders / "orders.csv")
        self.assertEqual(model.check(frame)["constraints"], from_file["constraints"])

        spec = ltlfc.compile("double x\ntime t in s\nrule G(x < 0 -> F[0..1s] x > 0)")
        index = pd.date_range("2024-01-01", periods=4, freq="s", name="t")
        with self.assertWarnsRegex(ltlfc.SpecWarning, "no value"):
            checked = spec.check(pd.DataFrame({"x": [-1, 2, -1, None]}, index=index))
        self.assertEqual(checked["constraints"][0]["failures"], 1)
        self.assertFalse(ltlfc.compile(RESPONSE).check(trace="a;a")["accepted"])

    def test_a_frame_loses_nothing_on_its_way(self):
        spec = ltlfc.compile("double x rule G(x < 5)")
        with self.assertWarnsRegex(ltlfc.SpecWarning, "no value"):
            checked = spec.check(pd.DataFrame({"x": [1, None, 2]}))
        self.assertEqual((checked["events"], checked["constraints"][0]["failures"]), (3, 1))
        self.assertEqual(
            spec.check(pd.DataFrame({"x": [1]}).set_index("x", drop=False))["events"], 1
        )
        self.assertRaisesRegex(TypeError, "not a list", spec.check, [{"x": 1}])

        log = pd.DataFrame(
            {"case": 1, "activity": "é", "lifecycle": ["start", "pause", "complete"]}
        )
        options = {"encoding": "latin1", "lifecycle": ["start", "complete"]}
        checked = ltlfc.compile('G "é"').check(log, **options)
        self.assertEqual((checked["events"], checked["satisfied"]), (2, 1))

    def test_a_window_too_long_for_a_layer_is_a_limit(self):
        self.assertRaises(ltlfc.LimitError, ltlfc.compile("G(a -> X[30] b)").layer)

    def test_it_explains_and_draws(self):
        spec = ltlfc.compile(DOOR)
        self.assertTrue(spec.explain()["satisfiable"])
        self.assertIn("never_traps", str(spec.explain()))
        self.assertTrue(spec._repr_svg_().startswith("<svg"))
        large = ltlfc.compile("G(a -> X[30] b) # <b>")._repr_mimebundle_()["text/html"]
        self.assertIn("&lt;b&gt;</pre><p>Not drawn", large)

    def test_the_notebook_runs(self):
        notebook = nbformat.read(ROOT / "examples/notebook/tour.ipynb", as_version=4)
        nbclient.execute(notebook, timeout=300)
        shown = [
            output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
        ]
        self.assertTrue(any("image/svg+xml" in data for data in shown))
