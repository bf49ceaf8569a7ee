"""`ltlfc check SPEC LOG`: the readers, the meaning of conditions, and the reports."""

import csv
import gzip
import html.parser
import json

import pytest
from logs import event, lost, satisfied, xes

HEADER = "case,activity,time,x\n"


@pytest.fixture(scope="module")
def orders(root):
    return [root / "examples/orders/orders.decl", root / "examples/orders/orders.csv"]


def test_the_example(ltlfc, orders):
    result = ltlfc.json("check", *orders, "--cases", status=1)
    assert [result[key] for key in ("traces", "events", "satisfied", "violated")] == [6, 18, 2, 4]
    assert result["fitness"] == 1 - 6 / 48
    assert result["constraints"][2] == {
        "name": "Precedence[Pay, Ship]",
        "line": 14,
        "satisfied": 5,
        "violated": 1,
        "vacuous": 2,
        "activations": 4,
    }
    assert [lost(case) for case in result["cases"]] == [
        [],
        [],
        [(5, None), (6, 3)],
        [(7, 3)],
        [(2, 2), (6, None)],
        [(4, None)],
    ]


def test_the_manual_shows_what_the_example_prints(ltlfc, orders, root):
    result = ltlfc("check", *orders, status=1)
    assert result.stderr == ""
    table, worst, summary = result.stdout.split("\n\n")
    manual = (root / "docs/declare.md").read_text()
    assert table in manual and worst.split("case o5")[0] in manual and summary in manual


def test_open_cases_have_four_verdicts(check, cases):
    model = "Precedence[a, b]\nChoice[b, c]"
    log = HEADER + "1,a,,\n1,b,,\n2,c,,\n3,a,,\n"
    result = cases(model, log + "4,b,,\n", "--open", status=1)
    assert [case["verdict"] for case in result.values()] == [
        "satisfied",
        "satisfied so far",
        "violated so far",
        "violated",
    ]
    assert (result["3"]["pending"], result["3"]["fitness"]) == ([1], 1)
    counts = json.loads(check(model, log, "--open", "--json", status=0).stdout)["constraints"][1]
    assert (counts["satisfied"], counts["violated_so_far"], counts["violated"]) == (2, 1, 0)
    check(model, log, status=1)


def test_conditions_that_depend_on_each_other_never_settle_a_verdict_early(cases):
    result = cases("Existence[a] |A.x > 5 and A.x < 3", HEADER + "1,a,,4\n", "--open")
    assert result["1"]["verdict"] == "violated so far"


VALUES = ["", "7", "7.0", "12", "TRUE", "North Wing", "NA", "a|b"]


@pytest.mark.parametrize(
    "condition, expected",
    [
        ("A.x is 7", "12"),
        ("A.x!=7", "3457"),
        ("A.x>=7 and A.x<12", "12"),
        ("not A.x is 7", "034567"),
        ("A.x is true", "4"),
        ("A.x in (North Wing, NA)", "56"),
        ("A.x not in (7, 'a|b')", "345"),
        ("A.x is NA OR A.x > 7 AND A.x is 7", "6"),
        ("(A.x is NA or A.x > 7) and A.case:concept:name is 3", "3"),
        ("A.x > A.case", "123"),
    ],
)
def test_conditions(cases, condition, expected):
    log = HEADER + "".join(f"{case},a,,{value}\n" for case, value in enumerate(VALUES))
    assert satisfied(cases(f"Existence[a] |{condition}", log)) == expected


def test_in_precedence_the_second_activity_activates(cases):
    log = HEADER + "1,a,,low\n1,b,,high\n2,a,,high\n2,b,,high\n3,b,,low\n"
    assert satisfied(cases("Precedence[a, b] |A.x is high |T.x is low", log)) == "13"


def test_windows_include_both_ends_and_close_when_passed(cases):
    times = ["10:00:59", "10:01:00", "12:02:00+02:00", "10:02:00.001"]
    log = HEADER + "".join(
        f"{case},a,2024-01-01 10:00,\n{case},b,2024-01-01T{time},\n"
        for case, time in enumerate(times)
    )
    for model in ["Response[a, b] | | |1,2,m", "Existence[b] | |1,2,m"]:
        result = cases(model, log, "--open")
        assert satisfied(result) == "12"
        assert (result["0"]["verdict"], lost(result["3"])) == ("violated so far", [(0, 2)])


def test_a_long_case_is_not_searched_pair_by_pair(check):
    events = 50000
    log = HEADER + "".join(f"1,{'ab'[i // events]},{i},{i % events}\n" for i in range(2 * events))
    model = f"Response[a, b] | |same x\nResponse[a, b] | | |{events},{events},s"
    check(model, log, "--time-format", "%s", status=0)


@pytest.mark.parametrize(
    "log, options",
    [
        ("x,concept:name,case:concept:name\n1500.5,a b,NA\n2,c,2\n,c,NA\n", []),
        ("\ufeffCase ID;ACTIVITY;X\r\nNA;a b;1500,5\r\n\r\n2;c;2\r\nNA;c;\r\n", []),
        ('Report\n\ncase_id\tActivity\tx\n"NA"\t a\u00a0b \t1.5005E3\n2\tc\t2\nNA\tc\t', []),
        ("case concept:name,event concept:name,x\nNA,a b,1500.5\n2,c,2\nNA,c,\n", []),
        ("CaseID,ActivityID,x\nNA,a b,1500.5\n2,c,2\nNA,c,\n", []),
        (gzip.compress(b"case,activity,x\nNA,a b,1500.5\n2,c,2\nNA,c,\n"), []),
        (
            "Order,Step,case,x\nNA,a b,1,1500.5\n2,c,1,2\nNA,c,1,\n",
            ["--case-column", "order", "--activity-column", "Step"],
        ),
    ],
    ids=["pm4py", "spreadsheet", "typed", "BPIC", "helpdesk", "gzip", "own columns"],
)
def test_one_log_saved_in_many_ways(cases, log, options):
    result = cases("Succession[a b, c]\nInit[a b] |A.x = 1500.5", log, *options)
    assert (satisfied(result), result["NA"]["events"], lost(result["2"])) == (
        "NA",
        2,
        [(0, 1), (1, 1)],
    )


@pytest.mark.parametrize(
    "log, options, message",
    [
        (
            "Order;Activity\n1;a\n",
            [],
            "name one with --case-column. The columns are: Order, Activity",
        ),
        ("case,step\n1,a\n", [], "name one with --activity-column"),
        ("case,activity\n1,a\n", ["--time-column", "when"], "no column 'when' for --time-column"),
        ("case,activity\n1,a\n", ["--sort-by-time"], "no column for the time"),
        ("case,activity\n1,a\n", ["--lifecycle", "start"], "--lifecycle-column"),
        ("case,activity\n1,a\n", ["--classifier", "activity who"], "no column 'who'"),
        ("case,activity,activity\n1,a,b\n", [], "columns 2 and 3 are both named"),
        (HEADER + "1,a,,\n1,a\n", [], "log.csv:3: this row has 2 cells"),
        (HEADER + ",a,,\n", [], "log.csv:2: this row names no case"),
        (HEADER + "1,,,\n", [], "log.csv:2: this event has no activity"),
        (HEADER + '1,a,,"1,234"\n', [], "log.csv:2: x is '1,234'"),
        (HEADER + "1,a,,\n", ["--sort-by-time"], "log.csv:2: this event has no time"),
        (HEADER + "1,a,01/02/2024,\n", ["--sort-by-time"], "--time-format"),
        (HEADER, [], "has no events"),
        (HEADER + "1,a,,\n", ["--csv", "./log.csv"], "would overwrite"),
        (HEADER + "1,a,,\n", ["--csv", "out", "--html", "./out"], "name the same file"),
        (HEADER + "1,a,,\n", ["--csv", "-"], "a report needs a file"),
    ],
)
def test_bad_csv(check, log, options, message):
    assert message in check("Init[a] |A.x > 1", log, *options, status=2).stderr


@pytest.mark.parametrize(
    "log, message",
    [
        ("case,activity,x\n1,Pay,2\n", "the activity 'pay' never occurs; the log has 'Pay'"),
        ("case,activity,x\n1,pay,2\n1,PAY,2\n", "'PAY' counts as another activity than 'pay'"),
        ("case,activity\n1,pay\n", "no event has the attribute 'x'"),
        ("case,activity,x\n1,pay,n/a\n", "log.csv:2: warning: x is 'n/a'"),
        ("case;activity;x\n1;pay;1.200\n", "'1.200' is read as a decimal point"),
        (HEADER + "1,pay,Monday,2\n", "the order of events goes unchecked"),
    ],
)
def test_warnings(check, log, message):
    result = check("Init[pay] |A.x > 1", log)
    assert result.returncode < 2 and result.stderr.count("\n") == 1 and message in result.stderr


def test_file_order_unless_sorted(check):
    log = HEADER + "1,c,02/01/2024,\n1,b,01/01/2024,\n1,a,01/01/2024,\n"
    arguments = ["Chain Response[b, a]\nEnd[c]", log, "--time-format", "%d/%m/%Y"]
    warning = "log.csv:3: warning: time runs backwards in case '1'"
    assert warning in check(*arguments, status=1).stderr
    assert check(*arguments, "--sort-by-time", status=0).stderr == ""


LIFECYCLES = xes(
    event("a", '<string key="lifecycle:transition" value="START"/>') + event("a") + event("b"),
    head='<global scope="event"><string key="lifecycle:transition" value="complete"/></global>'
    '<classifier name="Activity classifier" keys="concept:name lifecycle:transition"/>',
)


@pytest.mark.parametrize(
    "model, options",
    [
        ("Exactly2[a]", []),
        ("Exactly1[a]\nEnd[b]", ["--lifecycle", "Complete"]),
        ("End[a]", ["--lifecycle", "start"]),
        ("Exactly2[a]", ["--lifecycle", "start , complete "]),
        ("Chain Succession[a+START, a+complete]", ["--classifier", "Activity classifier"]),
        ("Init[START+a]", ["--classifier", "lifecycle:transition,concept:name"]),
        ("Exactly2[complete]", ["--activity-column", "lifecycle:transition"]),
    ],
)
def test_classifiers_and_lifecycles(check, model, options):
    assert check(model, LIFECYCLES, *options, name="log.xes", status=0).stderr == ""


@pytest.mark.parametrize(
    "options, message",
    [
        (["--lifecycle", "start,compelte"], "the lifecycle transition 'compelte'"),
        (["--time-column", "when"], "'when', which --time-column names"),
        (["--lifecycle-column", "phase"], "'phase', which --lifecycle-column names"),
    ],
)
def test_an_option_that_nothing_matches_gets_a_warning(check, options, message):
    result = check("Init[a]", LIFECYCLES, *options, name="log.xes", status=0)
    assert result.stderr == f"log.xes: warning: no event has {message}\n"


def test_a_time_format_as_python_writes_it(check):
    log = HEADER + "1,b,01/02/2024 10:00:00.5+0000,\n1,a,01/02/2024 11:00:00.25+0100,\n"
    check("Init[a]", log, "--sort-by-time", "--time-format", "%d/%m/%Y %H:%M:%S.%f%z", status=0)


def test_a_value_that_a_variable_does_not_list_gets_a_warning(check):
    log = "case,motor\n1,off\n1,Running\n1,running\n"
    result = check("oneof motor { off, running }\nF off", log, spec="spec.ltlf", status=0)
    assert "log.csv:3: warning: 'Running' is no value of motor" in result.stderr
    assert "the spec has 'running'" in result.stderr


def test_xes_values_metadata_and_empty_cases(cases):
    nested = '<int key="x" value="1"><int key="x" value="9"/></int>'
    log = xes(
        '<string key="region" value="N &amp; S"/>' + event("a", nested),
        event("a", '<float key="x" value="NaN"/>'),
        "",
    )
    model = "Init[a] |A.x is 1 and A.case:region is N & S\nAbsence[a] |A.x is not 1\nResponse[a, a]"
    result = cases(model, gzip.compress(log.encode()), name="LOG.XES.GZ")
    assert [lost(case) for case in result.values()] == [[], [(0, 1)], [(0, None)]]


GOOD = xes(*(event(f"a{number}") for number in range(2000)))
PACKED = gzip.compress(GOOD.encode())
BAD_XES = {
    "the gzip data is truncated at byte": PACKED[:-4],
    "the gzip data is damaged": PACKED[:-8] + bytes(8),
    ":6003:1: broken XML: the file ends inside the log": GOOD.replace("</log>\n", ""),
    ":4:48: broken XML: mismatched tag": xes(event("a").replace("</event>", "</evnet>")),
    "a DOCTYPE with entities": '<!DOCTYPE log [<!ENTITY e SYSTEM "model.decl">]><log>&e;</log>',
    "or an outside file": '<!DOCTYPE log SYSTEM "model.decl"><log/>',
    "the outermost element is <WorkflowLog>": "<WorkflowLog/>",
    ":4: this event has no activity": xes("<event/>"),
    "this event is in no trace": xes(head=event("a")),
    "<Event> does not belong here": xes("<Event/>"),
    "is given twice": xes(event("a", '<string key="concept:name" value="b"/>')),
    "has no events": xes(),
}


@pytest.mark.parametrize("message", BAD_XES)
def test_bad_xes_gives_no_partial_result(check, tmp_path, message):
    options = ["--cases", "--csv", "out.csv", "--html", "out.html"]
    assert message in check("Init[a]", BAD_XES[message], *options, name="log.xes", status=2).stderr
    assert {path.name for path in tmp_path.iterdir()} == {"log.xes", "model.decl"}


def test_limits(check):
    deep = xes(event("a", '<list key="k">' * 2000))
    assert "deep at most" in check("Init[a]", deep, name="log.xes", status=3).stderr
    wide = gzip.compress(xes(event("a" * 40_000_000)).encode(), 1)
    assert "a tag has 16 MiB at most" in check("Init[a]", wide, name="log.xes", status=3).stderr
    many = HEADER + "1,a,,\n" * 50000
    assert "raise --max-memory" in check("Init[a]", many, "--max-memory", 1, status=3).stderr


def test_a_log_on_standard_input(ltlfc):
    ltlfc("check", "-f", "F b", "-", "--log-format", "xes", input=LIFECYCLES)
    assert "--log-format xes" in ltlfc("check", "-f", "F b", "-", input=LIFECYCLES, status=2).stderr
    ltlfc("check", "-f", "F b", "-", input=HEADER + "1,a,,\n", status=1)


@pytest.mark.parametrize(
    "spec, options, expected",
    [
        ('G(a -> F "b c")', [], "13"),
        ('G(a -> X "b c")', ["--exclusive"], "3"),
        ('oneof step { a, "b c" }\nrule F(!a & !"b c")', [], "13"),
        ("F(a & urgent)", [], "2"),
        ("oneof x { 0..3 }\nbool a\nrule G(a -> x = 2)", [], "13"),
    ],
)
def test_atoms_are_activities_or_attributes(cases, spec, options, expected):
    log = "case,activity,urgent,x\n1,a,0,2.0\n1,z,true,\n1,b c,,1\n2,a,TRUE,9\n3,z,false,0\n"
    assert satisfied(cases(spec, log, *options, spec="spec.ltlf")) == expected


def test_a_table_of_signals_needs_no_activity(check):
    spec = "rule G(open -> F shut)\nrule Not Precedence[open, shut]\nrule F shut"
    log = "case,open,shut\n1,1,0\n1,1,0\n1,0,1\n2,0,0\n"
    result = json.loads(check(spec, log, "--json", spec="spec.ltlf", status=1).stdout)
    assert [
        (rule["violated"], rule["vacuous"], rule["activations"]) for rule in result["constraints"]
    ] == [
        (0, 1, 2),
        (1, 1, 1),
        (1, 0, None),
    ]


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        assert not {"src", "href"} & dict(attributes).keys()

    def handle_data(self, data):
        self.texts.append(data)


def test_users_text_stays_text_in_reports(check, tmp_path):
    name, activity = '=1+1,"\x1b[0m</script><img src=x>', "</script><img src=y>"
    quoted = name.replace('"', '""')
    log = f'case,activity\n"{quoted}",b\n"{quoted}",{activity}\n2,c\n'
    model = f"Precedence[{activity}, b]\nExistence[b]"
    result = check(model, log, "--csv", "out.csv", "--html", "out.html", status=1)
    assert "\x1b" not in result.stdout
    with open(tmp_path / "out.csv", newline="") as file:
        assert list(csv.reader(file)) == [
            ["case", "events", "fitness", "violations", *model.split("\n")],
            ["'" + name, "2", "0.5", "1", "violated at 1", "satisfied"],
            ["2", "1", "0.5", "1", "vacuous", "violated at end"],
        ]
    page = Page((tmp_path / "out.html").read_text())
    assert "img" not in page.tags and page.tags.count("script") == 2
    assert model.split("\n")[0] in page.texts
    data = json.loads(next(text for text in page.texts if text.startswith('{"open"')))
    assert data["activities"] == [activity, "b", "c"]
    assert data["cases"] == [[name, 3, [1, 0], [0, 1]], ["2", 3, [2], [1, 0]]]
