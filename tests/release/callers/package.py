"""Uses all of a generated package's released API but the layer, on door.ltlf."""

import copy
import json

import door

monitor = door.Monitor()
verdicts = [monitor.verdict, monitor.step(open=True, motor="stopped")]
fork = copy.copy(monitor)
verdicts += [fork.run([["open", "travelling"]]), monitor.run([{"motor": "closing"}, "stopped"])]
rules = {name: verdict.name for name, verdict in fork.rules.items()}
fork.reset()
names = ("WIDTH", "COLUMNS", "VARIABLES", "STATES", "SEMANTICS", "SOURCE")
answers = {
    "verdicts": [(verdict.name, bool(verdict)) for verdict in [*verdicts, fork.verdict]],
    "values": {verdict.name: verdict.value for verdict in door.Verdict},
    "rules": rules,
    **{name: getattr(door, name) for name in names},
}
print(json.dumps(answers))
