"""examples/embeddings, as its README runs it, on fewer clips."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class Embeddings(unittest.TestCase):
    def test_symbols_are_learned_from_embeddings(self):
        with tempfile.TemporaryDirectory() as folder:

            def run(*command):
                return subprocess.check_output(command, cwd=folder)

            run(sys.executable, EXAMPLES / "embeddings/clips.py", "clips", "--clips", "200")
            tables = ("clips/train.csv", "clips/test.csv")
            run(sys.executable, EXAMPLES / "embeddings/embed.py", *tables, "--side", "64")
            run(os.environ["LTLFC"], "build", EXAMPLES / "pytorch/handshake.ltlf", "-o", "trainer")
            data = ("--data", "clips/train-embedded.csv", "--test", "clips/test-embedded.csv")
            result = json.loads(run("./trainer", "train", *data, "--json"))
        self.assertGreater(result["image_accuracy"], 0.9)
