"""Small event logs, and what `ltlfc check` makes of their cases."""


def satisfied(cases):
    return "".join(name for name, case in cases.items() if case["verdict"].startswith("satisfied"))


def lost(case):
    return [(violation["constraint"], violation["event"]) for violation in case["violations"]]


def event(activity, more=""):
    return f'<event><string key="concept:name" value="{activity}"/>{more}</event>\n'


def xes(*traces, head=""):
    body = "".join(
        f'<trace><string key="concept:name" value="{number}"/>\n{events}</trace>\n'
        for number, events in enumerate(traces, 1)
    )
    return f'<?xml version="1.0"?>\n<log>{head}\n{body}</log>\n'
