"""The bundled models on other languages and scripts, and on words without punctuation."""

import re

import pytest

import speechseg
from speechseg import SpeechsegWarning
from speechseg.core.transcript import join_words

SENTENCES = {
    "de": ["Guten Abend, meine Damen und Herren.", "Heute sprechen wir z. B. über das Brot.", "Wer hat es gebacken?"],
    "ru": ["Добрый вечер, уважаемые друзья.", "Сегодня мы поговорим о хлебе.", "Кто его испёк?"],
    "hi": ["आप सभी का स्वागत है।", "आज हम रोटी के बारे में बात करेंगे।", "इसे किसने बनाया?"],
    "zh": ["大家晚上好，欢迎来到这里。", "今天我们来谈一谈面包。", "它是谁做的呢？"],
    "ja": ["皆さん、こんばんは。", "今日はパンについてお話しします。", "誰が焼いたのでしょうか？"],
}
BARE = "last year i went to london with my friend michael it was cold but we had a good time have you ever been there"


def text_in(code):
    return ("" if code in ("zh", "ja") else " ").join(SENTENCES[code])


@pytest.mark.parametrize("code", SENTENCES)
def test_a_language_is_detected_cut_into_sentences_and_joined_again(code):
    transcript = speechseg.paragraph(text=text_in(code))
    assert transcript.language == code
    assert [sentence.text for sentence in transcript.sentences] == SENTENCES[code]
    assert transcript.text == text_in(code)
    assert transcript == speechseg.paragraph(text=text_in(code), model="open")


@pytest.mark.bundled
def test_english_takes_its_own_model():
    text = "Good evening to you all. Today we talk about bread. Who baked it?"
    assert speechseg.paragraph(text=text) == speechseg.paragraph(text=text, model="english")
    assert speechseg.paragraph(text=text) != speechseg.paragraph(text=text, model="open")


@pytest.mark.bundled
@pytest.mark.parametrize(("code", "model"), [("de", "multilingual"), ("hi", "open")])
def test_other_languages_take_the_best_model_that_knows_them(code, model):
    assert speechseg.paragraph(text=text_in(code)).model.name == model


def test_multilingual_punctuates_and_counts_tokens_as_open_does():
    bare = "guten abend meine damen und herren heute sprechen wir über das brot das wir gestern gebacken haben"
    own, lent = (speechseg.paragraph(text=bare, punctuate=True, model=name) for name in ("multilingual", "open"))
    assert own.text == lent.text
    assert "Damen und Herren" in own.text
    own_chunks, lent_chunks = ([chunk.text for chunk in speechseg.chunks(one, 8)] for one in (own, lent))
    assert own_chunks == lent_chunks


def test_a_model_says_when_it_lacks_the_language():
    with pytest.warns(SpeechsegWarning, match="it is in Russian, and the model 'english' knows English"):
        speechseg.paragraph(text=text_in("ru"), model="english")


def test_a_model_of_several_languages_leaves_another_language_as_it_is():
    with pytest.warns(SpeechsegWarning, match="it is in Hindi, and the model 'multilingual' knows German, Spanish, "):
        assert speechseg.paragraph(text=text_in("hi"), model="multilingual").language == "hi"


def test_punctuating_says_when_it_lacks_the_language():
    bare = "i dag talar vi om brödet och om vem som har bakat det och varför det smakar så gott " * 2
    with pytest.warns(SpeechsegWarning, match="has not learnt to punctuate Swedish"):
        speechseg.paragraph(text=bare, punctuate=True)


@pytest.mark.parametrize(
    ("code", "bare"),
    [
        ("zh", "大家晚上好 欢迎来到这里 今天我们来谈一谈面包 它是一种很常见的食物 很多人每天都吃"),
        ("ja", "今日はパンについてお話しします パンは世界中で食べられていますが 作り方は国によって違います"),
    ],
)
def test_a_mark_takes_the_place_of_each_space_between_clauses(code, bare):
    transcript = speechseg.paragraph(text=bare, language=code, punctuate=True)
    assert " " not in transcript.text
    assert all(re.search(f"{clause[-1]}[，、。？]", transcript.text) for clause in bare.split())
    assert " ".join(join_words(sentence.original_words) for sentence in transcript.sentences) == bare


def test_a_space_beside_a_latin_word_is_no_mark():
    text = speechseg.paragraph(text="我们今天使用 Python 来写一个简单的程序", language="zh", punctuate=True).text
    assert "使用 Python 来" in text


def test_marks_and_capitals_are_written():
    text = speechseg.paragraph(text=BARE, punctuate=True).text
    assert " I went to London with my friend" in text
    assert " was cold, but we had a good time. Have you ever been there" in text


@pytest.mark.parametrize("model", ["english", "english-nc"])
def test_every_end_and_the_question_are_found(model):
    text = speechseg.paragraph(text=BARE, punctuate=True, model=model).text
    assert "Michael. It was cold, but we had a good time. Have you ever been there?" in text


@pytest.mark.parametrize("written", ["Did you see it?", "What do you think?", "We went home."])
def test_a_texts_last_sentence_gets_its_own_mark(written):
    assert speechseg.paragraph(text=written[:-1].lower(), punctuate=True).text == written


def test_the_inputs_own_case_and_marks_stay():
    text = "Take x sub i and add it to london's total. Then we stop; that is all."
    assert speechseg.paragraph(text=text, punctuate=True).text == text
