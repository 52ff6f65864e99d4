"""What clean reading may cut, and how it mends the cut. Brackets mark what a tagger proposes."""

from dataclasses import replace
from itertools import compress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speechseg.core.transcript import join_words
from speechseg.lang import get_language
from speechseg.text.disfluencies import filler_flags, safe_cuts
from speechseg.text.mending import without
from speechseg.text.stops import has_final_mark
from speechseg.text.tokens import as_words, tokens


def cleaned(marked, language="en", judge=None):
    proposed, is_inside = [], False
    for word in as_words(marked):
        proposed.append(is_inside := is_inside or "[" in word.text)
        is_inside &= "]" not in word.text
    words = as_words(marked.replace("[", "").replace("]", ""))
    texts = [word.text for word in words]
    offsets = [0, *(at for at, text in enumerate(texts, 1) if has_final_mark(text))]
    new = without(
        texts, safe_cuts(texts, filler_flags(words, language), proposed), offsets, get_language(language), judge
    )
    return join_words([replace(word, text=text) for word, text in zip(words, new, strict=True) if text])


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Um, [I,] I didn't go.", "I didn't go."),
        ("Uh, so we left, um.", "So we left."),
        ("Did it, uh? Um. Then we left.", "Did it? Then we left."),
        ("We left. Um, uh, then it rained.", "We left. Then it rained."),
        ('She said, "Um, we can\'t, uh."', 'She said, "We can\'t."'),
        ("Well, [we were --] we went.", "Well, we went."),
        ("[The] -- the end.", "The end."),
        ("um so we left", "so we left"),
        ("Um, iPhones and example.org sell.", "iPhones and example.org sell."),
        ("UM, WE LEFT.", "WE LEFT."),
        ("[I don't,] I don't know.", "I don't know."),
        ("It was [in two,] in two thousand.", "It was in two thousand."),
        ("It is, [you know,] late.", "It is, late."),
    ],
)
def test_cuts_are_mended(marked, expected):
    assert cleaned(marked) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "She [had] had enough.",
        "It is [very,] very late.",
        "It was [twenty] twenty then.",
        "Dial [five five] five now.",
        "We [do not] do like it.",
        "It costs [fifteen,] sixty.",
        "Is it so? [Yes.] We left.",
        "Is it so? [Right.] Right.",
        "Do [you know] anyone?",
        "As [you know,] we left.",
        "It is the u [s] shoe of [x] y.",
        'The word "um" is a filler.',
        "She is in the ER now.",
        "Uh oh, to err is human, uh-huh.",
        "See um.edu or the um-pah band.",
    ],
)
def test_the_message_is_kept(marked):
    assert cleaned(marked) == marked.replace("[", "").replace("]", "")


def test_a_comma_round_a_filler_is_judged_and_one_before_a_stutter_is_not():
    def judge(words, place):
        return words[place] == "rains,"

    assert (
        cleaned("If it rains, um, we see the big, uh, problem.", judge=judge) == "If it rains, we see the big problem."
    )
    assert cleaned("Well, [I,] I left.", judge=judge) == "Well, I left."


@pytest.mark.parametrize(
    ("language", "said", "expected"),
    [
        ("de", "Ähm, es geht um, äh, Geld.", "Es geht um, Geld."),
        ("fr", "Euh, il a eu peur.", "Il a eu peur."),
        ("pt", "Ãh, é um livro.", "É um livro."),
        ("es", "Eh, ¿vienes? Es tarde, ¿eh?", "¿Vienes? Es tarde, ¿eh?"),
        ("ru", "Э-э, это было в I веке до н. э. в Риме.", "Это было в I веке до н. э. в Риме."),
        ("ja", "えーと、今日は、あのー、晴れです。", "今日は、晴れです。"),
        ("zh", "呃，我们开始吧。", "我们开始吧。"),
        ("sw", "Um, habari.", "Um, habari."),
    ],
)
def test_each_language_has_its_own_fillers(language, said, expected):
    assert cleaned(said, language) == expected


@pytest.mark.parametrize(
    ("language", "said", "expected"),
    [("tr", "Eee, işte böyle.", "İşte böyle."), ("nl", "Eh, ijs is koud.", "IJs is koud.")],
)
def test_the_capital_after_a_cut_is_the_languages_own(language, said, expected):
    assert cleaned(said, language) == expected


VOCABULARY = ["um,", "Uh.", "we", "We,", "not", "can't", "two", "7.", '"so', 'far"', "--", "go?"]


@given(st.lists(st.tuples(st.sampled_from(VOCABULARY), st.booleans()), min_size=1, max_size=14))
def test_no_word_is_changed_and_a_negation_or_number_goes_only_if_it_comes_again(pairs):
    texts, proposed = map(list, zip(*pairs, strict=True))
    cuts = safe_cuts(texts, filler_flags(as_words(" ".join(texts)), "en"), proposed)
    offsets = [0, *(at for at, text in enumerate(texts, 1) if has_final_mark(text))]
    kept = tokens(" ".join(without(texts, cuts, offsets, get_language("en"), lambda *_: False)))
    assert kept == tokens(" ".join(compress(texts, [not cut for cut in cuts])))
    assert {"not", "can't", "two", "7"} & set(tokens(" ".join(texts))) <= set(kept)
