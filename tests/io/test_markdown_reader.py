"""Markdown is read as it is shown, so that speechseg's own comes back after someone has edited it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import speechseg
from speechseg.core.document import Heading
from speechseg.io.loading import as_documents
from speechseg.io.reading import read_content
from tests.builders import load, said, turns, write

EDITED = r"""# Tides \[part 1\]

- 0:01 [The rise](#the-rise)
- 0:09 [The *fall*](#the-fall)

## The rise
[00:00:01](https://example.org/watch?v=a_(b)&t=1) **Ann:** Tides *really* rise, says [the almanac](https://example.org).
<!-- check this -->

[00:00:05](https://example.org/?t=5 "here") __Bo__: Is 2 \* 3 `six`?

The *fall*
----------

[00:00:09] Ann: Yes &amp; they fall,
    twice a day. ![a chart](chart.png)
"""


def test_an_edited_result(tmp_path):
    document = load(write(tmp_path / "a.md", EDITED))
    assert said(document) == "Tides really rise, says the almanac. Is 2 * 3 six? Yes & they fall, twice a day."
    assert document.title == "Tides [part 1]"
    assert document.headings == (Heading(0, "The rise"), Heading(11, "The fall"))
    assert [word.start for word in document.words if word.start] == [1, 5, 9]
    assert turns(document) == ["Ann", "Bo", "Ann"]
    assert (document.breaks, document.warnings) == ((6, 11), ())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1984. That was the year.", "1984. That was the year."),
        ("[SPEAKER_00]: Hello.\n\n[SPEAKER_01]: Hi.", "Hello. Hi."),
        ("---\ntitle: Tides\n---\n\n> They rise.\n\n- And <b>fall</b>.", "They rise. And fall."),
        ("A List<T> is <inaudible> here.", "A List<T> is <inaudible> here."),
        ("## Summary\nAbout tides.\n\n## Transcript\nThey rise.\n\n## Action items\n- Sail", "They rise."),
        ("## Summary\nThey rise.\n\n## Notes\nThey fall.", "They rise. They fall."),
    ],
)
def test_what_is_shown(text, words, tmp_path):
    assert said(load(write(tmp_path / "a.md", text))) == words


def test_a_heading_keeps_its_place_where_names_have_paragraphs_of_their_own(tmp_path):
    text = "**Ann**\n\nTides rise.\n\n**Bo**\n\nWhy?\n\n## The moon\n\n**Ann**\n\nIt pulls.\n\n**Bo**\n\nI see."
    assert load(write(tmp_path / "a.md", text)).headings == (Heading(3, "The moon"),)


@given(
    st.lists(st.lists(st.text("a1*_`<>[]()#&;!|~\\.+=-", min_size=1, max_size=5), min_size=1, max_size=4), max_size=3)
)
def test_any_words_come_back(paragraphs):
    paragraphs = [["Tides"], *([*words, "rise"] for words in paragraphs)]
    sentences = [speechseg.Sentence(tuple(map(speechseg.Word, words))) for words in paragraphs]
    written = speechseg.render(speechseg.Transcript("a", tuple(speechseg.Paragraph((one,)) for one in sentences)), "md")
    [document] = as_documents(read_content(written.encode(), ".md"), "a", "a")
    assert said(document).split() == [word for words in paragraphs for word in words]
