"""The .ltn language: what it reads, what it refuses, and how it says so."""

import csv
import html
import re

import pytest

SKETCH = """\
domain person[30] { a, b, c }                     # learned vectors; `a = [1, 0, 2]` fixes one
predicate S(person), C(person), F(person, person) # tensor networks unless told otherwise

rule S(a)
rule !F(a, c)
rule spreads: forall x, y: S(x) & F(x, y) -> S(y)
rule harms [0.7, 1]: forall x: S(x) -> C(x)
"""
HEAD = """\
domain person[3] { ann, bob } domain city[2] { rome, oslo, bern }
predicate S(person), L(person, city), G(person) = given function home(person) -> city
"""


@pytest.fixture
def emit(ltlfc, tmp_path):
    def run(text, *options, status=0):
        (tmp_path / "kb.ltn").write_text(text)
        arguments = ("kb.ltn", "--target", "trainer", "-o", "out", *options)
        return ltlfc("emit", *arguments, cwd=tmp_path, status=status, timeout=30).stderr

    return run


@pytest.fixture
def emitted(emit, tmp_path):
    def run(text, file, *options):
        emit(text, *options)
        return (tmp_path / "out" / file).read_text()

    return run


@pytest.fixture
def data_of(emitted):
    """The constants, vectors and facts that are compiled in, wherever they came from."""

    def run(text):
        arrays = re.findall(
            r" ((?:names|fixed|values|facts|about)_\w+\[\] = .*?);", emitted(text, "main.c"), re.S
        )
        assert len(arrays) >= 3
        return [re.sub(r"\s|, \.reading = \d+", "", array) for array in arrays]

    return run


def test_a_first_knowledge_base(ltlfc, program, tmp_path):
    (tmp_path / "kb.ltn").write_text(SKETCH)
    warnings = ltlfc("build", tmp_path / "kb.ltn", "-o", tmp_path / "kb").stderr
    assert "kb.ltn:2:11: warning: S has only positive facts" in warnings
    assert warnings.count("warning") == 1
    result = program(tmp_path / "kb").json("train", "--steps", 1000)
    assert result["atoms"]["S(a)"] > 0.9 and result["atoms"]["F(a,c)"] < 0.1
    assert result["rules"]["spreads"] > 0.9 and result["rules"]["harms"] > 0.69
    assert result["seconds"] > 0 and len(result["atoms"]) == 15


# The text between the bars is what the caret must underline.
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rule ¦S(ann, bob)¦", "S takes 1 argument, but has 2 here"),
        ("rule L(ann, ¦home()¦)", "home takes 1 argument, but has 0 here"),
        ("rule S(¦rome¦)", "wrong domain: this is in city, where person is needed"),
        ("rule forall x: L(x, ¦x¦)", "this is in person, where city is needed"),
        ("rule forall x in city: S(¦x¦)", "this is in city, where person is needed"),
        ("rule S(¦home(ann)¦)", "this is in city, where person is needed"),
        ("rule forall x, y where x = ¦y¦: L(x, y)", "wrong domain"),
        ("rule forall x: L(x, ¦y¦)", "'y' is a free variable"),
        ("rule (exists x: S(x)) & S(¦x¦)", "'x' is a free variable"),
        ("rule L(ann, ¦olso¦)", "unknown constant 'olso'; did you mean oslo?"),
        ("rule ¦Smokes¦(ann)", "unknown predicate 'Smokes'"),
        ("rule L(ann, ¦hom¦(ann))", "unknown function 'hom'; did you mean home?"),
        ("rule ¦home¦(ann)", "home is a function, where a predicate is needed"),
        ("rule S(¦S¦(ann))", "S is a predicate, where a term is needed"),
        ("function f(person) -> person rule G(¦f(ann)¦)", "only variables and constants"),
        ("rule forall x: exists ¦x¦: S(x)", "already bound"),
        ("rule forall ¦x¦: S(ann)", "write x in DOMAIN"),
        ("rule forall diag(x, ¦y¦): L(x, y)", "person has 2 and city has 3"),
        ("rule forall[¦median¦] x: S(x)", "choose min, max, mean, harmonic, pmean, pmean_error"),
        ("rule exists[pmean(¦0.5¦)] x: S(x)", "a number from 1 to 32"),
        ("rule [0.8, ¦0.2¦]: S(ann)", "a number from 0.8 to 1"),
        ("rule a: S(ann) query ¦a¦: S(bob)", "there is already a rule or query 'a'"),
        ("rule S(ann) & ¦query¦ S(bob)", "expected a formula, but found 'query'"),
        ("rule S(ann) ¦S¦(bob)", "expected a connective or a statement"),
        ("rule S(¦in¦)", "in double quotes, a keyword is a name"),
        ("rule S(ann) ¦@¦", "no meaning"),
        ("rule S(ann); rule S(bob); ¦//¦ why", "a comment starts with #"),
        ("rule forall x¦.¦ S(x)", "a ':' ends a quantifier's variables"),
        ("facts S(ann), ¦S(ann) | S(bob)¦", "make this a rule"),
        ("predicate P(¦persn¦)", "did you mean person?"),
        ("predicate P(person, city) = ¦cosine¦", "person has 3 and city has 2"),
        ("predicate P(city) = ¦cosine¦", "cosine compares two arguments"),
        ("function f(person) -> city = ¦sum¦", "needs vectors of one width"),
        ("domain ¦d¦ { a }", "like d[30]"),
        ("domain d[2] { ¦a = [1, 2, 3]¦ }", "'a' has 3 numbers, but the vectors of d have 2"),
        ("domain d[2] { a..c, ¦b¦ }", "already has a constant 'b'"),
        ("domain d[2] { ¦p9..q12¦ }", "a range runs upwards"),
        ("set semantics = ¦exact¦", "choose lukasiewicz, product or godel"),
        ("set rate = 1, ¦rate¦ = 2", "already a setting"),
        ("rule forall x: S(¦x + 1¦)", "this is a number, where a term of person is needed"),
        ("rule forall x where ¦x¦ + 1 > 2: S(x)", "this term of person is no number"),
        ("rule ¦S(ann) + S(bob)¦", "this is a number, where a formula is needed"),
        ("rule ¦prev(1, 2)¦ > 0", "prev is for temporal specs"),
        ("rule ¦argmax(S(ann))¦ > 0", "argmax takes a predicate with a softmax"),
        ("rule forall x, y where ¦distance(x, y)¦ < 1: L(x, y)", "person has 3 and city has 2"),
        ("function f(person) -> number = ¦column¦", "whose domain is read from a table"),
        ("predicate P(person) = ¦softmax¦", "then a domain of classes"),
        ('predicate P(person) = net(¦"dense x"¦)', "expected the number of units"),
        ("domain k from $k predicate P(person, k) = ¦sigmoids¦", "k has to list them"),
        ("domain d = ¦arrays¦", "say where they are"),
        ("domain d = images from $d predicate ¦P¦(d)", "can only be the one input of a net"),
        ("domain m[1] rule forall x in ¦m¦: S(ann)", "no constants for a variable"),
        ("domain d from $d predicate P(d) set ¦depth = 1¦", "a depth does not go with d"),
        ("set steps = 1, ¦epochs¦ = 2", "not both"),
        ('facts S from ¦"absent.csv"¦', "absent.csv"),
    ],
)
def test_mistakes_get_a_caret(emit, tmp_path, line, message):
    before, culprit, after = line.split("¦")
    printed = emit(HEAD + before + culprit + after, status=2)
    assert f"kb.ltn:3:{len(before) + 1}: " in printed and message in printed
    assert printed.endswith(f"\n    {' ' * len(before)}^{'~' * (len(culprit) - 1)}\n")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "domain d[2] { 1..1000 } predicate R(d, d) rule forall x, y, z: R(x, y) -> R(y, z)",
            "too many ground clauses: 1000000000 here",
        ),
        (HEAD + "set max_clauses = 7 query exists x, y: L(x, y) rule forall x: S(x)", "makes 8,"),
        ("domain d[2] { 0..99999999999 }", "1000000 constants at most"),
        ("domain d[4096] { a } predicate R(d, d)", "--max-memory"),
        ("set depth = 8 domain d[2] { a, b } function f(d, d) -> d", "limit of 1000000 terms"),
        (HEAD + "rule " + "!" * 600 + "S(ann)", "nested more than 500 deep"),
        (HEAD + "rule " + "(" * 100000, "nested more than 500 deep"),
        (HEAD + "rule S(ann)" + " & S(bob)" * 100000, "nested more than 500 deep"),
        (HEAD + "rule S(ann) | S(bob)\n" * 2001, "2000 rules"),
    ],
    ids=lambda value: value[-24:],
)
def test_limits(emit, text, message):
    assert message in emit(text, status=3)


def test_options_that_do_not_apply(emit):
    assert "no exact semantics" in emit(SKETCH, "--semantics", "exact", status=2)
    assert "needs a predicate" in emit("# nothing\n", status=2)


def test_contradictions(emit):
    assert "warning: the facts about S(bob) contradict" in emit(HEAD + "facts S(bob), !S(bob)")
    assert "G(bob) contradict" in emit(HEAD + "facts G(bob), !G(bob)", status=2)


def test_the_flag_overrides_the_semantics_in_the_file(emitted):
    expected = emitted(SKETCH + "set semantics = godel", "rules.c")
    assert (
        emitted(SKETCH + "set semantics = product", "rules.c", "--semantics", "godel") == expected
    )
    assert emitted(SKETCH, "rules.c") != expected


def test_code_does_not_grow_with_the_domain(emitted):
    assert emitted(SKETCH.replace("b, c", "b, c, p1..p900"), "rules.c") == emitted(
        SKETCH, "rules.c"
    )


def test_precedence_and_other_spellings(emitted):
    def code(formula):
        text = emitted(
            f"predicate A, B, C, D, E, F domain d[1] {{ a }} query q: {formula}", "rules.c"
        )
        return [
            line for line in text.splitlines() if line.startswith("    ") and ".text" not in line
        ]

    assert code("∀x: ¬A ∧ B xor C or D => E → F <=> A") == code(
        "forall x: ((((((!A) & B) xor C) | D) -> (E -> F)) <-> A)"
    )


CLEAN = {
    "d.csv": "name,x,y\na,0.5,1\nb,-2,3\nc,,\n",
    "r.csv": "from,to,truth\na,b,1\nb,c,0\nc,a,\n",
}
TABLES = 'domain d from "d.csv" {} predicate R(d, d) facts R from "r.csv" {}'


@pytest.mark.parametrize(
    ("files", "columns"),
    [
        (CLEAN, ("", "")),
        (
            {
                "d.csv": "\ufeffPoints;;\r\nX;Y;ID\r\n0,5;1;a\r\n\r\n-2;3e0; b\r\n;;c\r\n",
                "r.csv": 'Label\twho\twhom\nFALSE\tb\t"c"\nyes\ta\tb\n',
            },
            ("", ""),
        ),
        (
            {
                "d.csv": "y,note,Point ID,x\n1,one,a,0.5\n3,two,b,-2\n,three,c,\n",
                "r.csv": "to,low,from,high\nb,1,a,1\nc,0,b,0\n",
            },
            ('("Point ID": x, y)', '("from", to: low, high)'),
        ),
    ],
)
def test_tables_mean_what_is_written_out(data_of, tmp_path, files, columns):
    for name, contents in files.items():
        (tmp_path / name).write_bytes(contents.encode())
    written = "domain d { a = [.5, 1], b = [-2, 3], c } predicate R(d, d) facts R(a, b), !R(b, c)"
    assert data_of(TABLES.format(*columns)) == data_of(written)


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("d.csv", "name,x,y\na,1,2\nb,1,\n", "d.csv:3: column y has '', where a number"),
        ("d.csv", "name,x,y\na,1,nan\n", "d.csv:2: column y has 'nan'"),
        ("d.csv", "name,x\na,1\na,2\n", "d.csv:3: d already has a constant 'a'"),
        ("d.csv", "a,0.5,1\nb,-2,3\n", "d.csv:1: the first row must name the columns"),
        ("d.csv", "name,x\n", "no rows"),
        ("r.csv", "a,b\nb,c\n", "r.csv:1: the first row must name the columns"),
        ("r.csv", "x,y,truth\na,b,\n", "every truth is empty"),
        ("r.csv", "x,y\na,z\n", "r.csv:2: d has no constant 'z'"),
        ("r.csv", "x,y,truth\na,b,2\n", "r.csv:2: column truth has '2'"),
        ("r.csv", "x,y,weight\na,b,1\n", "the columns are x, y, weight"),
    ],
)
def test_bad_tables(emit, tmp_path, name, contents, message):
    for file, text in (CLEAN | {name: contents}).items():
        (tmp_path / file).write_text(text)
    assert message in emit(TABLES.format("", ""), status=2)


def test_columns_named_after_domains_and_rows_without_names(data_of, tmp_path):
    (tmp_path / "lives.csv").write_text("City,Person\noslo,ann\nrome,bob\n")
    (tmp_path / "points.csv").write_text("x,label\n0.5,\n-1,no\n")
    read = """facts !L from "lives.csv" domain d from "points.csv" (x)
              predicate P(d) facts P from "points.csv" (: label)"""
    written = """facts !L(ann, oslo), !L(bob, rome) domain d { 1 = [0.5], 2 = [-1] }
                 predicate P(d) facts !P(2)"""
    assert data_of(HEAD + read) == data_of(HEAD + written)


@pytest.mark.parametrize("headings", ["movieId,userId", "film,user", "movie,who"])
def test_numbered_rows_are_not_features_or_swapped(data_of, tmp_path, headings):
    (tmp_path / "users.csv").write_text("user_id,age,Label\n2,0.5,1\n1,0.25,0\n")
    (tmp_path / "movies.csv").write_text("id,name,length\n7,1,3\n8,2,4\n")
    (tmp_path / "likes.csv").write_text(f"{headings}\n1,2\n")
    read = """domain user from "users.csv" domain movie from "movies.csv"
              facts !Likes from "likes.csv" """
    written = """domain user { 2 = [0.5], 1 = [0.25] } domain movie { 1 = [3], 2 = [4] }
                 facts !Likes(2, 1) """
    likes = "predicate Likes(user, movie)"
    assert data_of(read + likes) == data_of(written + likes)


@pytest.mark.parametrize(
    ("contents", "warning"),
    [
        ("name,x\na,1\nb,2\nTotal,3\n", "the last row, 'Total', looks like a footer"),
        ("name,x\na,1\nb,2\nSource: a survey,\n", "'Source: a survey', looks like a footer"),
        ("name,x,Class\na,1,0\n", "d.csv:1: warning: column Class is read as a feature"),
        ("name,x\ntotal,3\na,\nb,2\n", None),
    ],
)
def test_doubtful_tables(emit, tmp_path, contents, warning):
    (tmp_path / "d.csv").write_text(contents)
    printed = emit('domain d from "d.csv" predicate P(d)')
    assert warning in printed if warning else not printed


def test_names_stay_text_and_large_predicates_list_their_facts(ltlfc, program, tmp_path):
    odd = '=<b>*/ "x", ??/\\'
    quoted = '"' + odd.replace("\\", "\\\\").replace('"', '\\"') + '"'
    (tmp_path / "kb.ltn").write_text(
        f"""
        domain int[2] {{ {quoted}, "rule", été }}  domain Int[2] {{ 1..1500 }}
        predicate {quoted}(int), NULL(int), LTLFC_NO_TABLE(int), "x-y", x_y, Big(Int, Int)
        facts Big(7, 1500), !Big(1500, 7)
        rule "a*/b" [0.1, 0.3]: !{quoted}({quoted})
        rule "backward": forall all, t0, "for": NULL(all) & NULL(t0) -> LTLFC_NO_TABLE("for")
        rule "x-y" | x_y | {quoted}({quoted})  # a comment
             | NULL("rule")
        query {quoted}: exists truth in Int: Big(truth, 3)
        """
    )
    ltlfc("build", tmp_path / "kb.ltn", "-o", tmp_path / "kb")
    trainer = program(tmp_path / "kb")
    result = trainer.json(
        "train", "--optimiser", "adam", "--rate", 0.02, "--steps", 200, "--out", tmp_path
    )
    assert result["rules"]["a*/b"] == pytest.approx(
        1 - result["atoms"][f"{quoted}({quoted})"], abs=1e-6
    )
    assert 0.05 < result["rules"]["a*/b"] < 0.35 and list(result["queries"]) == [odd]
    assert f'"x-y" | x_y | {quoted}({quoted}) | NULL("rule")' in result["rules"]
    assert result["incomplete"] == ["Big"] and result["facts_fitted"] == 3
    assert [atom for atom in result["atoms"] if "Big" in atom] == ["Big(7,1500)", "Big(1500,7)"]
    page = (tmp_path / "report.html").read_text()
    assert "<b>*/" not in page and odd in html.unescape(page)
    with open(tmp_path / "atoms.csv") as file:
        first = list(csv.reader(file))[1][0]
    assert first.endswith(odd) and not first.startswith("=")
    (tmp_path / "again.ltn").write_text(trainer("source").stdout)
    ltlfc("build", tmp_path / "again.ltn", "-o", tmp_path / "again")
    assert program(tmp_path / "again")("source").stdout == trainer("source").stdout
