"""Generated packages under pip, build and uv. None of this needs the network."""

import os
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from packages import FOLDER, build_door, run

USE = "import door, sys; print(door.Monitor().step('a').name, door.Layer(), 'torch' in sys.modules)"
UV = shutil.which("uv", path=f"{Path(sys.executable).parent}:{os.environ['PATH']}")


class BuildTest(unittest.TestCase):
    """Each installs into an environment that has neither PyTorch nor NumPy."""

    def setUp(self):
        build_door()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source = shutil.copytree(FOLDER / "door", self.folder / "another-name")
        run(sys.executable, "-m", "venv", "--without-pip", self.folder / "venv")
        self.python = self.folder / "venv/bin/python"

    def pip_install(self, *arguments):
        run(
            sys.executable,
            "-m",
            "pip",
            "--python",
            self.python,
            "install",
            "--no-index",
            *arguments,
        )

    def check_installed(self):
        self.assertRegex(
            run(self.python, "-I", "-c", USE), r"VIOLATED_SO_FAR Layer\(width=4.*\) False\n"
        )

    def test_pip(self):
        self.pip_install(self.source)
        shutil.rmtree(self.source)
        self.check_installed()

    def test_an_editable_install_follows_the_folder(self):
        self.pip_install("-e", self.source)
        self.check_installed()
        with open(self.source / "__init__.py", "a") as module:
            module.write("EDITED = 7\n")
        self.assertEqual(run(self.python, "-I", "-c", "import door; print(door.EDITED)"), "7\n")

    def test_build_makes_a_wheel_from_a_source_distribution(self):
        run(sys.executable, "-m", "build", cwd=self.source, env=os.environ | {"CFLAGS": "-O0"})
        (wheel,), (_,) = self.source.glob("dist/*.whl"), self.source.glob("dist/*.tar.gz")
        self.pip_install(wheel)
        self.check_installed()

    def test_uv(self):
        options = ["--offline", "--no-cache", "--python", self.python]
        run(UV, "build", "--wheel", *options, self.source)
        run(UV, "pip", "install", *options, self.source)
        self.check_installed()
