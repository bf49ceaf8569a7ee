"""Has make build the package's native files for the wheel."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MakeHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.mkdtemp(prefix="ltlfc-wheel-")
        settings = [f"BUILD={self.folder}", f"CFLAGS={os.environ.get('CFLAGS') or '-O2'}"]
        probe = ["scripts/need-packages.sh", "--check", "images"]
        if subprocess.run(probe, cwd=self.root, capture_output=True).returncode != 0:
            settings.append("PRECOMPILE=no")
        subprocess.run(
            ["make", f"-j{os.cpu_count()}", "python", *settings], cwd=self.root, check=True
        )
        for included in ("force_include", "force_include_editable"):
            build_data[included][f"{self.folder}/python/ltlfc"] = "ltlfc"
        # Nothing links with Python, so one wheel serves all its versions.
        machine = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{machine}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.folder)
