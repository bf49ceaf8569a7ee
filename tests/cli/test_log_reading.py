"""No verdict on a log rests silently on a guess: times, values, encodings and classifiers."""

import json
import unicodedata

import pytest
from logs import event, lost, satisfied, xes

WITHIN_A_DAY = "Response[in, out] | | |0,1,d"


def lateness(result):
    (case,) = json.loads(result.stdout)["cases"]
    return [violation["late_seconds"] / 3600 for violation in case["violations"]]


@pytest.mark.parametrize(
    "header, first, second, options",
    [
        ("Date,Time", "2023-05-02,09:00", "2023-05-03,11:30:00", []),
        ("hour,event_date", "9:00 AM,2023-05-02", "11:30 AM,2023-05-03", []),
        ("Date,Time", "2023-05-02 00:00:00,09:00", "2023-05-03 00:00:00,11:30", []),
        ("Date,Time", "2023-05-02,09:00", "2023-05-03,11:30", ["--time-column", "date"]),
        ("Date,Time", "2023-05-02,09:00", "2023-05-03,11:30", ["--time-column", "time"]),
        ("Date,Time", "2-May-2023,09:00", '"May 3, 2023",11:30', []),
        ("Date,Time", "2023-05-02,0900", "2023-05-03,1130", ["--time-format", "%H%M"]),
        ("Date,Time", "02/05/2023,09:00", "03/05/2023,11:30", ["--time-format", "%d/%m/%Y"]),
        ("Date,Time", "02/05/2023,09:00", "03/05/2023,11:30", ["--time-format", "%d/%m/%Y %H:%M"]),
        ("Tag,Wann", "2.5.2023,09:00", "3.5.2023,11:30", ["--time-column", "Tag,Wann"]),
        (
            "Tag,Wann",
            "2.5.2023,09:00",
            "3.5.2023,11:30",
            ["--date-column", "Tag", "--time-column", "Wann"],
        ),
        ("Tag,Time", "2.5.2023,09:00", "3.5.2023,11:30", ["--date-column", "Tag"]),
        (
            "Start Date,Start Time,End Date,End Time",
            "2023-05-02,08:00,2023-05-02,09:00",
            "2023-05-02,10:00,2023-05-03,11:30",
            [],
        ),
    ],
)
def test_a_date_and_a_time_of_day_are_joined(check, header, first, second, options):
    log = f"case,activity,{header}\n1,in,{first}\n1,out,{second}\n"
    result = check(WITHIN_A_DAY, log, "--json", "--cases", *options, status=1)
    assert lateness(result) == [2.5]
    assert len(json.loads(result.stdout)["columns"]["time"]) == 2


def test_conditions_read_the_joined_time(check):
    log = "case,activity,date,time\n1,in,2023-05-02,09:00\n"
    check("Init[in] |A.time:timestamp = 2023-05-02T11:00+02:00", log, status=0)


@pytest.mark.parametrize(
    "header, cells, options, status, message",
    [
        ("date,wann", "2023-05-02,09:00", [], 1, "--date-column 'date' --time-column 'wann'"),
        ("date,hour", "2023-05-02,9", [], 1, "hour has no time of day"),
        ("tag,time", "2023-05-02,09:00", [], 2, "has no date; name the column"),
        ("tag,time", "2023-05-02,09:00", ["--time-format", "%H:%M"], 1, "all events count as on"),
        ("date,time", "02/05/2023,09:00", ["--time-format", "%H:%M"], 2, "'02/05/2023' in date"),
        ("time", "2023-05-02 09:00 IST", ["--time-format", "%F %R %Z"], 1, "counts as UTC"),
    ],
)
def test_part_of_a_time_is_not_taken_for_the_whole(check, header, cells, options, status, message):
    log = f"case,activity,{header}\n1,in,{cells}\n"
    assert message in check(WITHIN_A_DAY, log, *options, status=status).stderr


@pytest.mark.parametrize("start, end", [("start", "end"), ("Start Timestamp", "Complete Time")])
def test_an_event_happens_when_it_ends(check, start, end):
    log = f"case,activity,{start},{end}\n1,in,2023-05-01,2023-05-02\n1,out,2023-05-02,2023-05-05\n"
    result = check(WITHIN_A_DAY, log, status=1)
    assert f"times are from the column '{end}'" in result.stderr
    assert f"case from 'case', the activity from 'activity', the time from '{end}'" in result.stdout
    check(WITHIN_A_DAY, log, "--time-column", start, status=0)


@pytest.mark.parametrize(
    "first, second, options",
    [
        ("2023-11-05 01:50 EDT", "2023-11-05 01:10 EST", []),
        ("2023-11-05 01:50 EDT", "2023-11-05 01:10 EST", ["--time-format", "%F %R %Z"]),
        ("Oct 29 02:50 CEST 2023", "Oct 29 02:10 CET 2023", ["--time-format", "%b %d %R %Z %Y"]),
    ],
)
def test_the_name_of_a_zone_counts(check, first, second, options):
    log = f"case,activity,time\n1,in,{first}\n1,out,{second}\n"
    assert check("Response[in, out] | | |20,20,m", log, *options, status=0).stderr == ""


def test_starts_and_completions_are_pointed_out(check):
    log = "case,activity,lifecycle\n1,weld,START\n1,weld,COMPLETE\n"
    assert "--lifecycle complete" in check("Exactly1[weld]", log, status=1).stderr
    assert check("Exactly1[weld]", log, "--lifecycle", "complete", status=0).stderr == ""


@pytest.mark.parametrize("word", ["NA", "NaN", "nan", "NULL", "None", "#N/A", "<NA>"])
def test_a_word_for_no_value_is_none(check, cases, word):
    model = "Not Response[a, b] | |same who"
    log = f"case,activity,who\n{word},a,{word}\n{word},b,{word}\n"
    assert f"who is '{word}', which is read as no value" in check(model, log, status=0).stderr
    assert list(cases(model, log)) == [word]
    check(model, log, "--missing", "", status=1)
    check(f"Init[a] |A.who is '{word}'", log, status=0)
    who = f'<string key="who" value="{word.replace("<", "&lt;")}"/>'
    check(model, xes(event("a", who) + event("b", who)), name="log.xes", status=0)


def test_other_words_for_no_value_can_be_named(check):
    log = "case,activity,who\n1,a,?\n1,b,?\n"
    check("Not Response[a, b] | |same who", log, "--missing=-, ?", status=0)


@pytest.mark.parametrize(
    "condition, expected",
    [
        ("A.x is 2.5", "01"),
        ("A.x is '2.50'", "1"),
        ('A.x in ("2.5", 42)', "02"),
        ("A.x is 042", "3"),
        ("A.x > 40", "23"),
        ("A.x is 2024-02-29", "45"),
        ("A.x >= 1.3.2024", "6"),
    ],
)
def test_text_numbers_codes_and_dates(cases, condition, expected):
    values = ["2.5", "2.50", "42", "042", "2024-02-29", "29.02.2024 01:00+01:00", "2024/03/01"]
    log = "case,activity,x\n" + "".join(f"{i},a,{value}\n" for i, value in enumerate(values))
    assert satisfied(cases(f"Init[a] |{condition}", log)) == expected


def test_dates_compare_as_dates(check):
    model = "Response[a, b] | |T.time:timestamp <= A.due"
    due = '<date key="due" value="2024-01-09T23:00:00-02:00"/>'
    for day, status in ("10T00:30", 0), ("10T01:30", 1):
        paid = f'<date key="time:timestamp" value="2024-01-{day}:00Z"/>'
        check(model, xes(event("a", due) + event("b", paid)), name="log.xes", status=status)
    log = "case,activity,time,due\n1,a,01/02/2024,10/02/2024\n1,b,09/03/2024,\n"
    check(model, log, "--time-format", "%d/%m/%Y", status=1)
    check(model, log.replace("09/03", "09/02"), "--time-format", "%d/%m/%Y", status=0)


@pytest.mark.parametrize(
    "model, log, message",
    [
        ("Init[a] |A.x is 3", "case,activity,x\n1,a,03\n", "a leading zero makes a code"),
        ("Init[a] |A.x > 3", "case,activity,x\n1,a,2024-01-01\n", "compares a date with a number"),
        ("Init[a] |A.Cost > 3", "case,activity,case:Cost\n1,a,5\n", "the log has 'case:Cost'"),
        ("Init[a] |A.case:cost > 3", "case,activity,cost\n1,a,5\n", "the log has 'cost'"),
        ("Init[Größe]", unicodedata.normalize("NFD", "case,activity\n1,Größe\n"), "NFD"),
        (
            unicodedata.normalize("NFD", "Init[a] |A.x is 검사"),
            "case,activity,x\n1,a,검사\n",
            "NFD",
        ),
    ],
)
def test_what_cannot_match_is_pointed_out(check, model, log, message):
    assert message in check(model, log, status=1).stderr


def test_an_attribute_of_the_trace_is_suggested(check):
    log = xes('<int key="Cost" value="5"/>' + event("a"))
    assert "the log has 'case:Cost'" in check("Init[a] |A.Cost > 3", log, name="l.xes").stderr


def test_a_global_value_is_pointed_out_and_never_replaces_a_missing_one(check):
    head = '<global scope="event"><int key="x" value="0"/><string key="y" value="?"/></global>'
    model = "Absence[a] |A.x < 1"
    warnings = check(model, xes(event("a"), head=head), name="log.xes", status=1).stderr
    assert warnings.count("warning") == 1
    assert "log.xes:4: warning: 1 event has no x, so the <global> value '0' stands in" in warnings
    for said in '<float key="x" value="NaN"/>', '<string key="x" value=""/>':
        check(model, xes(event("a", said), head=head), name="log.xes", status=0)


@pytest.mark.parametrize(
    "classifier, activity",
    [
        ("who", "Ann"),
        ("spaced", "cut+Ann"),
        ("quoted", "north+a"),
        ("Work Step who", "cut+Ann"),
        ("'site, wing',who", "north+Ann"),
    ],
)
def test_classifiers(check, classifier, activity):
    head = (
        '<classifier name="who" keys="who"/><classifier name="who" scope="trace" keys="id"/>'
        '<classifier name="spaced" keys="Work Step who"/>'
        '<classifier name="quoted" keys="\'site, wing\' concept:name"/>'
    )
    values = {"who": "Ann", "Work Step": "cut", "site, wing": "north"}
    more = "".join(f'<string key="{key}" value="{value}"/>' for key, value in values.items())
    log = xes(event("a", more), head=head)
    check(f"Init[{activity}]", log, "--classifier", classifier, name="log.xes", status=0)


@pytest.mark.parametrize(
    "encoding, name",
    [
        ("windows-1252", "€ Prüfung"),
        ("ISO-8859-15", "Œuvre"),
        ("Shift_JIS", "検査"),
        ("utf-16", "検ü"),
    ],
)
def test_encodings_are_declared_or_named(check, encoding, name):
    model, many = f"Absence[other]\nEnd[{name}]", 30000  # characters straddle the blocks
    declared = xes(event(name) * 3).replace('"1.0"', f"'1.0' encoding='{encoding}'")
    check(model, declared.encode(encoding), name="log.xes", status=0)
    table = ("case,activity\n" + f"1,{name}\n12,{name}\n" * many).encode(encoding)
    result = check(model, table, "--encoding", encoding, "--json", status=0)
    assert json.loads(result.stdout)["events"] == 2 * many
    if encoding != "utf-16":
        assert "log.csv:2: not UTF-8 text" in (message := check(model, table, status=2).stderr)
        assert "--encoding" in message


@pytest.mark.parametrize(
    "log, options, message",
    [
        (b"case,activity\n1,a\n1,\x81\n", ["--encoding", "cp1252"], "log.csv:3: not cp1252 text"),
        (b"case,activity\n1,a\n", ["--encoding", "klingon"], "unknown encoding 'klingon'"),
        (b"PAR1\x15\x04\x15\x10\0\0PAR1", [], "is a Parquet file"),
        (b"PK\3\4\x14\0\6\0", [], "an Excel workbook"),
        (b"case:activity\n1:a\n", [], "a comma, semicolon, tab or | separates them"),
    ],
)
def test_what_is_no_table_is_named(check, log, options, message):
    assert message in check("Init[a]", log, *options, status=2).stderr


def test_bars_separate_cells(cases):
    assert lost(cases("Init[a, b]\nactivity a, b\nEnd[c]", "case|activity\n7|a, b\n")["7"]) == [
        (1, None)
    ]


@pytest.mark.parametrize(
    "spec, expected",
    [
        ("bool order, check\ndouble sum\nrule G(order & sum > 100 -> F check)", "13"),
        ("bool check\nint n\nrule G(check -> n > prev(n, 0))", "12"),
        ("bool order, check\ntime t in s\nrule G(order -> F[0..60s] check)", "1"),
        ("matches { order; check }", "13"),
        ("oneof n { 1..3 }\nbool check\nrule G(check -> n + 1 > 2)", "12"),
    ],
)
def test_numbers_and_patterns_on_events(cases, spec, expected):
    rows = [
        (1, "order", "10:00", 500, 1),
        (1, "check", "10:01", "", 2),
        (2, "order", "11:00", 101, 3),
        (3, "order", "12:00", "", 2),
        (3, "check", "12:02", 7, 1),
    ]
    traces = {}
    for case, activity, time, amount, count in rows:
        values = {"time:timestamp": f"2024-01-01T{time}", "sum": amount, "n": count}
        more = "".join(f'<string key="{key}" value="{value}"/>' for key, value in values.items())
        traces[case] = traces.get(case, "") + event(activity, more)
    assert satisfied(cases(spec, xes(*traces.values()), spec="s.ltlf", name="log.xes")) == expected
