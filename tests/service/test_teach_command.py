"""`wordtide teach`, and the files that it reads."""

import pytest
from click.testing import CliRunner

from wordtide_stream.cli import glossary_files as glossary
from wordtide_stream.cli import main
from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.learning.models import Models
from wordtide_stream.pages import feedback

HEARD = [("QuorVex", ("cortex", "core vex")), ("Crosby, Stills", ()), ("#MeToo", ())]
PLAIN = [(spelling, ()) for spelling, _ in HEARD]


def entries(text, **options):
    return [entry[1:3] for entry in glossary.read(text, **options).entries]


@pytest.mark.parametrize(
    "text",
    [
        'spelling,heard_as\nQuorVex,cortex; core vex\n"Crosby, Stills",\n#MeToo',
        "\ufeffNames;;\r\n\r\nNotes;Term;Sounds like\r\na firm;QuorVex;cortex, core vex\r\n;;\r\n"
        ";Crosby, Stills;\r\n;#MeToo;\r\n",
        "Name\tAlias 1\tAlias 2\nQuorVex\tcortex\tcore vex\nCrosby, Stills\n# a comment\n#MeToo",
        'word,misheard,misheard\rQuorVex,"cortex\n",core vex\r"Crosby, Stills"\r#MeToo',
        "sep=;\nspelling;heard as\nQuorVex;cortex, core\xa0vex\nCrosby,\xa0Stills;\n#MeToo;\n",
        "Phrase,SoundsLike,IPA,DisplayAs\ncore-vex,cortex,,QuorVex\n"
        '"Crosby,-Stills",,,\n#MeToo,,,\n',
    ],
)
def test_a_table_gives_spellings_and_what_they_are_heard_as(text):
    assert entries(text) == HEARD


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("QuorVex\nCrosby, Stills\n#MeToo", "Each line is one spelling"),
        ("Spelling\nQuorVex\nCrosby, Stills\n#MeToo", ""),
        ('QuorVex\n"Crosby, Stills"\n#MeToo', ""),
        ('QuorVex,,\n"Crosby, Stills",,\n#MeToo,,', ""),
        ('Name,Club\nQuorVex,a\n"Crosby, Stills",b\n#MeToo', "not read: 'club'"),
        ("Guests\n\nSpelling\nQuorVex\nCrosby, Stills\n#MeToo", "starts at line 3"),
    ],
)
def test_commas_in_names_and_notes_beside_them_are_not_mishearings(text, remark):
    assert entries(text) == PLAIN
    assert remark in (said := glossary.read(text).remark)
    assert bool(said) == bool(remark)


@pytest.mark.parametrize(
    "title",
    ["Evening news\n\n", "Glossary for Monday\n", "Our Guests:\n", "Match day\n=========\n"],
)
@pytest.mark.parametrize(
    "rows",
    [
        "QuorVex\nZorb\n",
        "Name\nQuorVex\nZorb\n",
        "Name,Club\nQuorVex,a\nZorb,b\n",
    ],
)
def test_a_title_is_left_out_and_that_is_said(title, rows):
    assert entries(title + rows) == entries(rows)
    assert f"starts at line {title.count(chr(10)) + 1}" in glossary.read(title + rows).remark


def test_a_title_may_be_a_row_of_a_spreadsheet():
    rows = "spelling;heard\nQuorVex;cortex\nZorb;sorb\n"
    assert entries(f"Evening news;\n{rows}", table=True) == entries(rows, table=True)


@pytest.mark.parametrize(
    "text", ["Schindler's List\nZorb\nAnn", "Ann\n\nBo\n\nCy", "Ann\n\nBo", "Coq au vin\nAnn\nBo"]
)
def test_a_first_line_that_is_like_the_others_is_no_title(text):
    assert entries(text) == [(line, ()) for line in text.split("\n") if line]


@pytest.mark.parametrize("text", ["Word\nExcel\nName", "Paris, Texas", 'The 1,000 Club\n"Al" Bo'])
def test_a_list_is_taught_line_by_line(text):
    assert entries(text) == [(line, ()) for line in text.split("\n")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Alder, Ann\nBirch, Bo", "may be a row or one spelling"),
        (
            "cortex,QuorVex\nsorb,Zorb",
            "line 1, 'cortex,QuorVex', may be a row.*`spelling,heard_as`",
        ),
        ("Match Day\n\nQuorVex\nZorb", "line 1, 'Match Day', may be a title or a spelling"),
        ("Football\nQuorVex,cortex\nZorb,sorb", "may be a title or a spelling"),
        ("Zorb\nQuorVex\tcortex", "line 2.*may be a row"),
        ("title\nspelling,heard as\nQuorVex,cortex,core vex", "line 3: the row has 3 cells"),
        ("spelling,heard as\n\n,cortex", "line 3: the row has no spelling"),
        ('term,heard\nQuorVex,"cortex\nZorb,sorb', "check its quotes"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(RejectedError, match=cause):
        glossary.read(text)


@pytest.fixture
def wordtide(tmp_path):
    """Runs in this process, on a small state."""

    def invoke(command, *arguments, stdin=None, status=0):
        arguments = [command, "--state", tmp_path / "state", "--lang", "en", *arguments]
        result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    page = "We will ask Ann about the young team, as we like reading about it in London."
    invoke("learn", "--blank", "-", stdin=page)
    return invoke


def test_a_glossary_is_taught_from_a_file_and_holds_only_where_it_is_picked(wordtide, tmp_path):
    table = "spelling\theard as\tglossary\tlang\nReading\tredding\nZoë\t\tother\nBern\t\t\tde-CH\n"
    (path := tmp_path / "names.TSV").write_text(table, "utf-16")
    assert "--encoding" in wordtide("teach", path, status=1).stderr
    utf16 = "--encoding", "utf-16"
    assert "left out: 1" in wordtide("teach", "--glossary", "Football", *utf16, path).stderr
    wordtide("teach", "--glossary", "football", "Reading", "--heard-as", "read in")
    listed = wordtide("teach", "--glossary", "football", "--list", "--table").stdout
    assert listed == "spelling\theard_as\nReading\tread in; redding\n"
    assert entries(listed) == [("Reading", ("read in", "redding"))]
    assert wordtide("teach", "--glossary", "other", "--list").stdout == "Zoë\n"

    said = "we like reading redding"
    cased = wordtide("truecase", "--glossary", "football", stdin=said).stdout
    assert cased == "We like Reading redding"
    mistyped = wordtide("truecase", "--glossary", "fotball", stdin=said)
    assert mistyped.stdout == "We like reading redding"
    assert "football, other" in mistyped.stderr

    removal = ["--glossary", "football", "--remove", "Reading", "--heard-as", "redding"]
    wordtide("teach", *removal)
    assert "not heard as that" in wordtide("teach", *removal, status=1).stderr
    wordtide("teach", "--glossary", "football", "--remove", *utf16, path)
    assert wordtide("teach", "--glossary", "football", "--list").stdout == ""


def test_a_mistake_is_named_with_its_line_and_nothing_is_taught(wordtide):
    assert "line 3: " in wordtide("teach", "-", stdin="term\niZorb\n42", status=1).stderr
    assert "nmes.csv" in wordtide("teach", "nmes.csv", status=1).stderr
    assert "one spelling" in wordtide("teach", "a", "b", "--heard-as", "c", status=2).stderr
    assert wordtide("teach", "--list").stdout == ""


def test_a_files_name_is_not_taught_unawares(wordtide, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "names.xlsx", "names":
        (tmp_path / name).write_text("iZorb")
    assert "save it as CSV" in wordtide("teach", "names.xlsx", status=1).stderr
    assert "no file robots.txt" in wordtide("teach", "robots.txt", "AC/DC", "./names").stderr
    assert wordtide("teach", "--list").stdout == "AC/DC\niZorb\nrobots.txt\n"


def test_everyday_words_draw_a_warning(wordtide):
    warning = wordtide("teach", "Will Young", "Ann Young", "QuorVex", "the team").stderr
    assert "everyday words, and will always be so written: 'Will Young'. A named" in warning
    assert "loses them: 'team'" in wordtide("teach", "Tiem", "--heard-as", "team").stderr
    assert wordtide("teach", "QuorVex", "--heard-as", "core vex").stderr == ""
    assert wordtide("teach", "Liké").stderr == ""
    assert wordtide("teach", "--glossary", "a", "Liké").stderr.endswith("written: 'Liké'.\n")


def test_removing_a_word_of_a_phrase_names_the_phrase(wordtide):
    wordtide("teach", "The QuorVex plant", "van der Berg")
    assert "within 'The QuorVex plant'" in wordtide("teach", "--remove", "quorvex").stderr
    assert wordtide("truecase", stdin="ask quorvex").stdout == "Ask quorvex"
    assert "within 'van der Berg'" in wordtide("teach", "--remove", "Berg", status=1).stderr


def test_feedback_removes_a_word_that_was_taught_inside_a_phrase():
    models = Models()
    models.apply(feedback.prepare(b'{"lang": "en", "spelling": "The QuorVex plant"}'))
    assert models.capitalizer("en").predict_one("ask quorvex") == "Ask QuorVex"
    models.apply(feedback.prepare(b'{"lang": "en", "spelling": "QuorVex", "remove": true}'))
    assert models.capitalizer("en").predict_one("ask quorvex") == "Ask quorvex"
