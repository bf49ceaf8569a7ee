"""Every method of the layer, on tensors and on arrays, against a list of all the traces."""

import itertools
import math
import sys
import unittest
import warnings

import numpy as np
import torch
from packages import FOLDER, accepted, all_traces, build, build_door, random_probs, run
from torch.testing import assert_close

METHODS = "forward", "prefixes", "states", "posterior", "decode"


def setUpModule():
    global door
    door = build_door()


def as_kind(probs, inputs):
    if inputs == "logits":
        return torch.cat([probs[..., :1].logit(), probs[..., 1:].log() + 2], -1)
    return probs if inputs == "probs" else probs.log()


def weight(probs, trace, stay):
    total = math.prod(
        (p[0] if o else 1 - p[0]) * p[1 + x] for p, (o, x) in zip(probs, trace, strict=True)
    )
    for before, after in itertools.pairwise(trace if stay else ()):
        for was, now, size in zip(before, after, (2, 3), strict=True):
            total = total * (stay if was == now else (1 - stay) / (size - 1))
    return total


def fitting(probs, outcome, stay):
    traces = [trace for trace in all_traces(len(probs)) if accepted(trace) == outcome]
    return traces, torch.stack([weight(probs, trace, stay) for trace in traces])


class BruteForceTest(unittest.TestCase):
    def test_every_kind_of_input_with_and_without_the_prior(self):
        lengths, outcomes = [3, 2], [True, False]
        for inputs, stay in itertools.product(["probs", "log_probs", "logits"], [None, 0.9]):
            with self.subTest(inputs=inputs, stay=stay):
                layer, probs = door.Layer(inputs, stay), random_probs(2, 3).requires_grad_()
                x = as_kind(probs, inputs)
                prefixes = layer.prefixes(x, lengths)
                expected = torch.zeros_like(prefixes)
                for row, step in (0, 0), (0, 1), (0, 2), (1, 0), (1, 1):
                    sums = [fitting(probs[row, : step + 1], k, stay)[1].sum() for k in (0, 1)]
                    expected[row, step] = torch.stack(sums).log().log_softmax(0)
                assert_close(prefixes, expected)
                assert_close(layer(x, lengths), expected[[0, 1], [2, 1]])
                assert_close(layer.states(x, lengths).exp().sum(-1)[0], torch.ones(3))
                if stay or inputs == "logits":
                    seeds = torch.linspace(-1, 2, 12).view(2, 3, 2)
                    gradients = (
                        torch.autograd.grad(y, probs, seeds, retain_graph=True)
                        for y in (prefixes, expected)
                    )
                    assert_close(*gradients, rtol=1e-4, atol=1e-4)
                self.check_given_the_outcome(layer, x, probs.detach(), lengths, outcomes)

    def check_given_the_outcome(self, layer, x, probs, lengths, outcomes):
        posterior, best = layer.posterior(x, lengths, outcomes), layer.decode(x, lengths, outcomes)
        drawn = layer.sample(x, lengths, torch.tensor(outcomes))
        self.assertFalse(posterior.requires_grad)
        for row, length in enumerate(lengths):
            traces, weights = fitting(probs[row, :length], outcomes[row], layer.stay)
            columns = torch.tensor([[[o, x == 0, x == 1, x == 2] for o, x in t] for t in traces])
            expected = torch.tensordot(weights / weights.sum(), columns.float(), 1)
            assert_close(posterior[row, :length], expected)
            self.assertEqual(
                tuple(map(tuple, best[row, :length].tolist())), traces[weights.argmax()]
            )
            self.assertIn(tuple(map(tuple, drawn[row, :length].tolist())), traces)
        self.assertEqual((posterior[1, 2].tolist(), best[1, 2].tolist()), ([0] * 4, [-1, -1]))

    def test_an_impossible_outcome(self):
        probs = torch.tensor([[[0.0, 1, 0, 0]]])
        self.assertEqual(door.Layer().posterior(probs).tolist(), [[[0] * 4]])
        self.assertEqual(door.Layer().decode(probs).tolist(), [[[-1, -1]]])
        self.assertEqual(door.Layer().decode(probs, accepted=False).tolist(), [[[0, 0]]])

    def test_samples_follow_the_generator(self):
        layer, probs = door.Layer(), random_probs(40, 9)
        first, second = (
            layer.sample(probs, generator=torch.Generator().manual_seed(3)) for _ in range(2)
        )
        assert_close(first, second)
        self.assertFalse(torch.equal(layer.sample(probs), layer.sample(probs)))
        first, second = (
            layer.sample(probs.numpy(), generator=np.random.default_rng(3)) for _ in range(2)
        )
        assert_close(first, second)


class PrecisionTest(unittest.TestCase):
    def test_a_confident_logit_keeps_its_loss_and_gradient(self):
        layer = door.Layer(inputs="logits")
        for dtype, logit in itertools.product([torch.float32, torch.bfloat16], [6.5, 17, 400]):
            # Rejection needs `a` without `open`.
            logits = torch.tensor([[[logit, 0, -math.inf, -math.inf]]], dtype=dtype)
            log_reject = layer(logits.requires_grad_())[0, 0]
            log_reject.backward()
            self.assertAlmostEqual(log_reject.item(), -logit, delta=0.01)
            self.assertAlmostEqual(logits.grad[0, 0, 0].item(), -1, delta=0.01)

    def test_half_precision_gives_no_probability_above_one(self):
        # A third rounds up in bfloat16, and so does 0.3 in float16.
        for dtype, column in (torch.bfloat16, [1 / 3] * 3), (torch.float16, [0.3, 0.3, 0.4002]):
            probs = torch.tensor([0.5, *column], dtype=dtype).expand(2, 300, 4)
            self.assertGreater(probs[0, 0, 1:].double().sum(), 1)
            for method in "forward", "prefixes", "states":
                self.assertLessEqual(getattr(door.Layer(), method)(probs).max(), 0)
            self.assertLessEqual(door.Layer().posterior(probs).max(), 1)

    def test_a_oneof_far_from_summing_to_one_is_warned_of(self):
        sigmoids = torch.full((2, 5, 4), 0.6)
        with self.assertWarnsRegex(UserWarning, r"oneof x .* softmax to probs\[..., 1:4\]"):
            door.Layer()(sigmoids)
        with self.assertWarnsRegex(UserWarning, "log_softmax"):
            door.Layer("log_probs").decode(sigmoids.log())
        with warnings.catch_warnings(action="error"):
            door.Layer("log_probs")(random_probs(50, 9).log().bfloat16())

    def test_mistakes_are_named(self):
        probs = random_probs(2, 3)
        fuzzy = build("fuzzy", "G a", "--semantics", "godel", "--style", "table")
        for call, message in [
            (lambda: door.Layer("logit"), "inputs must be"),
            (lambda: door.Layer(stay=0), "stay must be above 0"),
            (lambda: door.Layer(stay=95), "at most 1"),
            (lambda: door.Layer("log_probs")(probs), "no log-probability"),
            (lambda: door.Layer().decode(probs, accepted=[True]), r"shape \[2\], not \[1\]"),
            (lambda: door.Layer().decode(probs, accepted=[0.5, 1]), "Booleans or integers"),
            (lambda: door.Layer()(probs.tolist()), "not list"),
            (lambda: door.Layer()(probs.numpy(), [3, 4]), r"lengths\[1\] is 4"),
            (lambda: door.Layer()(probs.numpy(), [3.0, 1.0]), "integers"),
            (lambda: fuzzy.Layer(stay=0.9), "stay needs the exact semantics"),
            (lambda: fuzzy.Layer().decode(probs[..., :1]), "decode needs the exact"),
        ]:
            with self.subTest(message), self.assertRaisesRegex((TypeError, ValueError), message):
                call()
        truths = fuzzy.Layer().prefixes(probs[..., :1])[..., 1].exp()
        assert_close(truths, probs[..., 0].cummin(1).values)


class ArrayTest(unittest.TestCase):
    def test_arrays_give_what_tensors_do(self):
        layer, probs = door.Layer(stay=0.8), random_probs(3, 4).double()
        for method in METHODS:
            found = getattr(layer, method)(np.asfortranarray(probs), np.array([4, 1, 2]))
            self.assertIsInstance(found, np.ndarray)
            assert_close(torch.from_numpy(found), getattr(layer, method)(probs, [4, 1, 2]))

    def test_without_pytorch(self):
        script = (
            "import sys; sys.modules['torch'] = None; import door, numpy, pickle;"
            "layer = pickle.loads(pickle.dumps(door.Layer('logits')));"
            "print(numpy.exp(layer(numpy.zeros((1, 1, 4)))).round(4), layer.inputs)"
        )
        self.assertEqual(
            run(sys.executable, "-c", script, cwd=FOLDER), "[[0.1667 0.8333]] logits\n"
        )
