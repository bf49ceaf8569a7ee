"""Folders named after what they were made from. Any number of processes may share them: one is
filled under another name and then renamed, so it is whole or absent, and never changes."""

from __future__ import annotations

import atexit
import functools
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from ._tool import PROGRAM, warn


@functools.cache
def _usable(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        warn([f"compiled specs are not kept, since {error}; set LTLFC_CACHE to a folder"])
        folder = Path(tempfile.mkdtemp(prefix="ltlfc-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _root() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return _usable(Path(os.environ.get("LTLFC_CACHE") or Path(caches, "ltlfc/specs")).absolute())


def place_of(*ingredients: object) -> Path:
    """The folder for what this build of ltlfc makes of these, which need not exist yet."""
    program = PROGRAM.stat()
    described = repr((program.st_size, program.st_mtime_ns, ingredients))
    return _root() / hashlib.sha256(described.encode()).hexdigest()[:32]


def ensure(place: Path, fill: Callable[[Path], None]) -> Path:
    if place.is_dir():
        return place
    place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix="draft-", dir=place.parent))
    try:
        fill(draft)
        draft.rename(place)
    except OSError:
        if not place.is_dir():  # else another process was first, with the same contents
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return place
