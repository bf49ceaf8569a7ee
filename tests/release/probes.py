"""Questions to ask of any ltlfc. record.py keeps a release's answers, and the test asks again.

A probe gives plain JSON. Later releases may add keys to any object in it, and nothing else.
"""

import csv
import json
import re
import shutil
import sys
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
SPECS, CALLERS, SAVED = HERE / "specs", HERE / "callers", HERE / "saved"
TEMPORAL = sorted(path.name for path in SPECS.iterdir() if path.suffix in (".ltlf", ".decl"))
DRAWN = ("--sequences", 200, "--test-sequences", 100, "--threads", 1)
# The spec and options of each run in saved/.
RUNS = {
    "response": ("response.ltlf", (*DRAWN, "--epochs", 3, "--batch", 8)),
    "interrupted": ("response.ltlf", (*DRAWN, "--epochs", 80, "--restarts", 2)),
    "lstm": ("response.ltlf", (*DRAWN, "--epochs", 2, "--head", "lstm", "--recipe", "paper")),
    "crossing": ("crossing.ltlf", (*DRAWN, "--epochs", 3, "--batch", 8, "--recipe", "plain")),
}
THEORIES = ("smokers", "points")
# Rules whose final verdicts come from a conflict with a long window, and events that bring them.
LONG_WINDOWS = {
    "F[30..9000] b & G(c -> G !b)": "- c -",
    "G(a -> F[0..700] b) & G(c -> G !b)": "a b c - a -",
    "F[40..3000] b | G[0..5000] !b": "- b - b",
    "G(a -> X[25] b) & G(a -> WX G !a) & G(c -> G !b)": "a - c -",
}


def flags(help_text):
    """Each option with its letter and its choices, as objects so that more may come."""
    found = {}
    for letter, name, argument in re.findall(r"^  (?:(-\w), )?(--[\w-]+)( \S+)?", help_text, re.M):
        words = argument.strip().split("|") if "|" in argument else []
        found[name] = dict.fromkeys(filter(None, [letter, *words]), True)
    return found


def interface(program):
    commands = re.findall(r"^  ([a-z-]+)  ", program("--help").stdout, re.M)
    return {command: flags(program(command, "--help").stdout) for command in commands}


def keys(value):
    """The form of a result whose numbers may change."""
    if isinstance(value, dict):
        return {key: keys(item) for key, item in value.items()}
    if isinstance(value, list):
        return [keys(item) for item in value[:1]]
    return "number" if type(value) in (int, float) else type(value).__name__


def numbers(text):
    return [float(word) for word in text.split()]


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


class Probes:
    def __init__(self, program, ltlfc, cc, folder):
        self.program, self.ltlfc, self.cc, self.folder = program, ltlfc, cc, folder
        self.built = cache(self.build)

    def build(self, spec, *options):
        path = self.folder / f"{Path(spec).stem}-{len(options)}"
        self.ltlfc("build", SPECS / spec, *options, "-o", path)
        return self.program(path)

    def trainer(self, run):
        return self.built(RUNS[run][0], "--net", "paper")

    def call(self, caller, folder, source, *options):
        sources = [CALLERS / caller, *([folder / source] if source else [])]
        self.cc("-std=c99", "-I", folder, *options, *sources, "-o", folder / "caller")
        return self.program(folder / "caller")().stdout

    def probe_flags(self):
        return {
            "ltlfc": interface(self.ltlfc),
            "trainer": interface(self.trainer("response")),
            "theory": interface(self.built("points.ltn")),
            "monitor": flags(self.built("ticket.decl", "--target", "monitor")("--help").stdout),
        }

    def probe_examples(self):
        answers = {}
        for name in TEMPORAL:
            if name != "orders.decl":  # its time windows have no automaton
                answers[name] = self.ltlfc.json("stats", SPECS / name, "--count", 4)
                del answers[name]["nodes"]  # depends on the order of the variables
        return answers

    def probe_analysis(self):
        specs = ("door.ltlf", "session.ltlf", "ticket.decl", "not-co-existence.ltlf")
        pair = (SPECS / "response.ltlf", SPECS / "chain-response.ltlf")
        return {
            "explain": {name: self.ltlfc.json("explain", SPECS / name) for name in specs},
            "show": self.ltlfc.json("show", SPECS / "handshake.ltlf"),
            "equiv": self.ltlfc.json("equiv", "-f", "G(a -> F b)", "-f", "G(a -> X b)", status=1),
            "same": self.ltlfc.json("equiv", pair[0], pair[0]),
            "templates": {
                template["name"]: template for template in self.ltlfc.json("templates")["templates"]
            },
            "bench": keys(self.ltlfc.json("bench", pair[0], "--no-layer")),
        }

    def probe_check(self):
        log, table = (SPECS / "orders.decl", SPECS / "orders.csv"), self.folder / "cases.csv"
        trace = ("check", SPECS / "handshake.ltlf", "--trace")
        return {
            "log": self.ltlfc.json("check", *log, "--cases", "--csv", table, status=1),
            "table": rows(table),
            "open": self.ltlfc.json("check", *log, "--open", status=1),
            "rejected": self.ltlfc.json(*trace, "request;idle", status=1),
            "accepted": self.ltlfc.json(*trace, "request;grant"),
        }

    def probe_monitors(self):
        answers = {}
        for spec, options in [
            ("door.ltlf", ()),
            ("session.ltlf", ("--header-only", "--style", "table")),
            ("ticket.decl", ()),
        ]:
            name, source = Path(spec).stem, None if options else "it.c"
            folder = self.folder / f"monitor-{name}"
            emit = ("emit", SPECS / spec, "--target", "monitor", "--name", "it", *options)
            self.ltlfc(*emit, "-o", folder)
            printed = self.call("monitor.c", folder, source, f"-DSPEC_{name.upper()}")
            answers[name] = printed.splitlines()
        watch = self.built("ticket.decl", "--target", "monitor")
        events = (SPECS / "events.txt").read_text()
        answers["program"] = watch("--rules", input=events, status=1).stdout.splitlines()
        return answers

    def probe_windows(self):
        answers = {}
        for formula, events in LONG_WINDOWS.items():
            self.ltlfc("build", "-f", formula, "--target", "monitor", "-o", self.folder / "watch")
            watch = self.program(self.folder / "watch")
            answers[formula] = watch(input=events.replace(" ", "\n"), status=None).stdout
        return answers

    def probe_layers(self):
        answers = {}
        for semantics, style in [("exact", "unrolled"), ("product", "table")]:
            folder = self.folder / f"layer-{semantics}"
            options = ("--target", "layer", "--semantics", semantics, "--style", style)
            self.ltlfc("emit", SPECS / "handshake.ltlf", *options, "-o", folder)
            answers[semantics] = numbers(self.call("layer.c", folder, "handshake.c"))
        return answers

    def probe_python(self):
        """Without the sanitizers, which Python cannot load."""
        options = ("--target", "python", "-o", self.folder / "door")
        self.ltlfc("build", SPECS / "door.ltlf", *options, env={"CFLAGS": "-O0"})
        python = self.program(sys.executable, "-B")
        return json.loads(python(CALLERS / "package.py", env={"PYTHONPATH": self.folder}).stdout)

    def probe_models(self):
        answers = {}
        for run in RUNS:
            trainer, model = self.trainer(run), ("--model", SAVED / f"{run}.safetensors")
            data = ("--data", SAVED / Path(RUNS[run][0]).stem / "test.csv")
            printed = trainer("predict", *model, *data).stdout
            answers[run] = {
                "predict": trainer.json("predict", *model, *data),
                "columns": dict.fromkeys(printed.splitlines()[0].split(","), True),
                "eval": keys(trainer.json("eval", *model, *data)),
            }
        folder, model = self.folder / "eye", SAVED / "response.safetensors"
        self.trainer("response")("export-c", "--model", model, "--name", "eye", "--out", folder)
        answers["export-c"] = numbers(self.call("classifier.c", folder, "eye.c"))
        return answers

    def probe_checkpoints(self):
        answers = {}
        for run, (_, options) in RUNS.items():
            folder = self.folder / f"resumed-{run}"
            folder.mkdir()
            shutil.copy(SAVED / f"{run}.safetensors", folder / "model.safetensors")
            longer = () if run == "interrupted" else ("--epochs", 5)
            result = self.trainer(run).json("train", *options, *longer, "--out", folder, "--resume")
            history = rows(folder / "metrics.csv")
            answers[run] = {
                "result": keys(result),
                "epochs": len(history),
                "history": history[:2],
                "learned": result["sequence_accuracy"] > 0.9 or run in ("lstm", "crossing"),
            }
        return answers

    def probe_theories(self):
        answers = {"documents": self.built("documents.ltn").json("query")["queries"]}
        for name in THEORIES:
            theory, model = self.built(f"{name}.ltn"), ("--model", SAVED / f"{name}.safetensors")
            queried, folder = theory.json("query", *model), self.folder / f"trained-{name}"
            options = ("--steps", 2, "--optimiser", "rmsprop", "--out", folder)
            trained = theory.json("train", *model, *options)
            answers[name] = {
                "atoms": dict(sorted(queried["atoms"].items())[::7]),
                "rules": queried["rules"],
                "queries": queried["queries"],
                "keys": dict.fromkeys(trained, True),
                "metrics": keys(rows(folder / "metrics.csv")),
                "table": keys(rows(folder / "atoms.csv")),
            }
        return answers


NAMES = [name.removeprefix("probe_") for name in vars(Probes) if name.startswith("probe_")]


def ask(probes, name):
    return json.loads(json.dumps(getattr(probes, f"probe_{name}")()))
