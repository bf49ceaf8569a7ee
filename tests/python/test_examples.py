"""The scripts in examples/pytorch, alone and under torchrun."""

import json
import os
import socket
import sys
import unittest

from packages import EXAMPLE, FOLDER, build_handshake, run


def launcher(processes):
    if processes == 1:
        return []
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    loopback = ["--master-addr=127.0.0.1", f"--master-port={port}"]
    return ["-m", "torch.distributed.run", f"--nproc-per-node={processes}", *loopback]


class ExampleTest(unittest.TestCase):
    def check(self, processes, least_accuracy, script, *arguments):
        build_handshake()
        environment = os.environ | {
            "PYTHONPATH": str(FOLDER),
            "PYTHONDONTWRITEBYTECODE": "1",
            "GLOO_SOCKET_IFNAME": "lo",
            "OMP_NUM_THREADS": "1",
        }
        command = [sys.executable, *launcher(processes), EXAMPLE / script, *arguments]
        result = json.loads(run(*command, env=environment, timeout=900).splitlines()[-1])
        self.assertEqual(result["processes"], processes)
        self.assertGreater(result["image_accuracy"], least_accuracy)

    def test_a_small_network_alone(self):
        self.check(1, 0.98, "train.py")

    def test_a_small_network_under_torchrun(self):
        self.check(2, 0.98, "train.py")

    def test_a_pretrained_backbone_alone(self):
        self.check(1, 0.8, "finetune.py", "--steps=8")

    def test_a_pretrained_backbone_under_torchrun(self):
        self.check(2, 0.8, "finetune.py", "--steps=8")
