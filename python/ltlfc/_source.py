"""A spec's text and options, and what the command makes of them, kept in the cache."""

from __future__ import annotations

import functools
import json
import os
import platform
from dataclasses import dataclass
from pathlib import Path

from . import _cache, _tool
from ._engine import Engine
from ._monitor_library import MonitorLibrary


@functools.cache
def _warn_once_of_tables() -> None:
    _tool.warn(["there is no C compiler (see $CC), so specs run from tables, which is slower"])


@dataclass(frozen=True)
class Source:
    """The text is kept, so a spec does not change with its file, and can be pickled."""

    contents: bytes
    name: str  #: of its file, for messages and for the language
    reading: tuple[str, ...]  #: the flags that every command takes

    def _save(self, folder: Path) -> None:
        (folder / self.name).write_bytes(self.contents)

    def run(
        self, command: str, *arguments: str, piped: bytes = b"", cflags: str | None = None
    ) -> _tool.Output:
        """Paths among the arguments must be absolute."""
        folder = _cache.ensure(_cache.place_of(self.name, self.contents), self._save)
        operand = f"./{self.name}" if self.name.startswith("-") else self.name
        environment = {} if cflags is None else {"CFLAGS": cflags}
        return _tool.run([command, operand, *self.reading, *arguments], folder, piped, environment)

    def answer(self, command: str, *arguments: str) -> _tool.Output:
        """As `run`, for a result that depends on the spec alone."""

        def fill(folder: Path) -> None:
            (folder / "output.json").write_text(json.dumps(self.run(command, *arguments)))

        folder = _cache.ensure(_cache.place_of(self, command, arguments), fill)
        return _tool.Output(*json.loads((folder / "output.json").read_bytes()))

    def described(self, options: tuple[str, ...]) -> Path:
        """A generated package that is not compiled."""

        def fill(folder: Path) -> None:
            self.run("emit", "--target=python", "--name=spec", *options, f"--output={folder}")

        return _cache.ensure(_cache.place_of(self, "emit", options), fill)

    def built(self, options: tuple[str, ...]) -> Path:
        """The same, compiled if there is a compiler."""
        cflags = f"{os.environ.get('CFLAGS', '')} -DLTLFC_SHARED_SWEEP"

        def fill(folder: Path) -> None:
            output = f"--output={folder}"
            self.run("build", "--target=python", "--name=spec", *options, output, cflags=cflags)

        toolchain = (os.environ.get("CC"), cflags, platform.machine())
        place = _cache.place_of(self, "build", options, toolchain)
        if place.is_dir() or _tool.has_c_compiler():
            return _cache.ensure(place, fill)
        folder = self.described(options)
        _warn_once_of_tables()
        return folder


@functools.cache
def _engine_in(folder: Path, source: Source, options: tuple[str, ...]) -> Engine:
    return Engine(folder, _tool.SWEEPS, reopen=(open_engine, (source, options)))


def open_engine(source: Source, options: tuple[str, ...]) -> Engine:
    return _engine_in(source.built(options), source, options)


@functools.cache
def _library_in(folder: Path, source: Source, options: tuple[str, ...]) -> MonitorLibrary:
    return MonitorLibrary(folder, reopen=(open_monitor_library, (source, options)))


def open_monitor_library(source: Source, options: tuple[str, ...]) -> MonitorLibrary:
    return _library_in(source.built(("--no-layer", *options)), source, options)
