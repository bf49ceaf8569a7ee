"""What this run has: optional tools, and sanitizers."""

import os
import shutil

import pytest

SANITIZED = "-fsanitize" in os.environ.get("CFLAGS", "")


def needs(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")
