"""The layer among PyTorch's compilers, serialisers and threads."""

import copy
import io
import pickle
import sys
import unittest
from unittest import mock

import torch
from packages import FOLDER, build_door, run
from torch import nn
from torch.testing import assert_close


def setUpModule():
    global door
    door = build_door()


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.linear, self.layer = nn.Linear(5, 4), door.Layer(inputs="logits", stay=0.8)

    def forward(self, x, lengths):
        logits, layer = self.linear(x), self.layer
        loss = layer(logits, lengths).sum() + layer.prefixes(logits, lengths).mean()
        loss = loss + layer.states(logits).exp()[..., 1].sum()
        return loss, layer.posterior(logits, lengths, False), layer.decode(logits, lengths)


def inputs(batch, steps):
    return torch.randn(batch, steps, 5), torch.randint(1, steps + 1, (batch,))


def with_gradient(function, model, *arguments):
    results = function(*arguments)
    return *results, *torch.autograd.grad(results[0], model.linear.weight)


class OperatorTest(unittest.TestCase):
    def test_it_compiles_as_one_graph_for_any_size(self):
        model = Model()
        compiled = torch.compile(model, fullgraph=True, dynamic=True, backend="aot_eager")
        for arguments in inputs(3, 6), inputs(20, 9):
            assert_close(*(with_gradient(it, model, *arguments) for it in (compiled, model)))

    def test_the_default_compiler_and_lists_of_lengths(self):
        layer = door.Layer(inputs="logits")
        logits = torch.randn(2, 7, 4).transpose(0, 1).requires_grad_()

        def function(logits):
            return layer(logits, [2, 1, 2, 1, 2, 1, 2]), layer.sample(logits, accepted=False)

        (found, drawn), (expected, _) = (
            torch.compile(function, fullgraph=True)(logits),
            function(logits),
        )
        assert_close(found, expected)
        assert_close(*(torch.autograd.grad(y[:, 1].sum(), logits) for y in (found, expected)))
        self.assertGreaterEqual(drawn.min(), 0)

    def test_an_exported_program_runs_in_another_process(self):
        model, (batch, steps) = Model(), torch.export.dims("batch", "steps")
        sizes = {0: batch, 1: steps}, {0: batch}
        for strict in True, False:
            program = torch.export.export(model, inputs(3, 6), dynamic_shapes=sizes, strict=strict)
            self.assertIn("ltlfc_door.answer", str(program))
        arguments = inputs(5, 4)
        torch.export.save(program, FOLDER / "model.pt2")
        torch.save((arguments, model(*arguments)), FOLDER / "expected.pt")
        script = (
            "import door, torch; door.Layer(); arguments, expected = torch.load('expected.pt');"
            "found = torch.export.load('model.pt2').module()(*arguments);"
            "torch.testing.assert_close(found, expected)"
        )
        run(sys.executable, "-c", script, cwd=FOLDER)

    def test_pytorchs_own_checks_of_an_operator(self):
        key = door.Layer().engine.key
        for question in range(6):
            logits = torch.randn(3, 4, 4, requires_grad=question < 3)
            rows = torch.tensor([4, 1, 2]).int(), torch.tensor([True, False, True]), torch.tensor(5)
            arguments = logits, *rows, key, question, 2, 0.9, False
            torch.library.opcheck(torch.ops.ltlfc_door.answer, arguments)

    def test_autocast_keeps_the_results_in_float32(self):
        model, arguments = Model(), inputs(3, 6)
        with torch.autocast("cpu", torch.bfloat16):
            loss, posterior, _, gradient = with_gradient(model, model, *arguments)
        expected = with_gradient(model, model, *arguments)
        assert_close(
            (loss, posterior, gradient), (*expected[:2], expected[3]), rtol=0.05, atol=0.05
        )

    def test_pickling_and_copying_keep_the_settings(self):
        model, arguments, saved = Model(), inputs(3, 6), io.BytesIO()
        torch.save(model, saved)
        loaded = torch.load(io.BytesIO(saved.getvalue()), weights_only=False)
        for twin in loaded, copy.deepcopy(model), pickle.loads(pickle.dumps(model)):
            assert_close(twin(*arguments), model(*arguments), rtol=0, atol=0)
        self.assertEqual(list(model.state_dict()), ["linear.weight", "linear.bias"])

    def test_a_layer_that_was_pickled_with_no_settings(self):
        layer = door.Layer.__new__(door.Layer)
        layer.__setstate__(nn.Module().__dict__)
        probs = torch.full((1, 2, 4), 1 / 3)
        assert_close(layer(probs), door.Layer()(probs))

    def test_a_large_batch_is_shared_among_pytorchs_threads(self):
        layer, logits = door.Layer("logits"), torch.randn(96, 2000, 4, requires_grad=True)

        def results():
            drawn = layer.sample(logits, generator=torch.Generator().manual_seed(1))
            return drawn, *torch.autograd.grad(layer(logits)[:, 1].sum(), logits)

        alone = results()
        torch.set_num_threads(3)
        self.addCleanup(torch.set_num_threads, 1)
        with mock.patch.object(layer.engine, "run", wraps=layer.engine.run) as runs:
            assert_close(results(), alone, rtol=0, atol=0)
        for call in runs.call_args_list:
            *_, shares, thread_pool = call.args
            self.assertTrue(shares == 3 and thread_pool)

    def test_meta_tensors_give_shapes(self):
        states = door.Layer().states(torch.empty(2, 7, 4, device="meta"))
        self.assertEqual(states.shape, (2, 7, door.STATES))
