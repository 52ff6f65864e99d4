"""A made-up recording on three topics that share no content words."""

import random

TOPICS = {
    "en": (
        "The {} of the {} is in the {} with the {}.",
        "volcano magma crater lava basalt eruption",
        "violin bow string melody concerto orchestra",
        "sourdough yeast flour oven crust starter",
    ),
    "de": (
        "Und dann ist der {} mit dem {} auch in dem {} von dem {}.",
        "Vulkan Krater Basalt Ausbruch Schlot Rauch",
        "Bogen Klang Dirigent Konzertsaal Takt Akkord",
        "Sauerteig Ofen Laib Roggen Weizen Bäcker",
    ),
    "zh": (
        "这个{}和{}都是在{}的{}。",
        "火山 岩浆 熔岩 喷发 地壳 玄武岩",
        "提琴 旋律 乐队 指挥 音符 协奏曲",
        "面包 酵母 烤箱 小麦 黄油 发酵",
    ),
}
SENTENCES = (24, 40, 32)
"""On each topic. They differ, so that even spacing finds nothing."""


def topic_words(language="en"):
    return [words.split() for words in TOPICS[language][1:]]


def topic_texts(language="en"):
    draw, pattern, space = random.Random(0), TOPICS[language][0], "" if language == "zh" else " "
    return [
        space.join(pattern.format(*draw.sample(words, 4)) for _ in range(count))
        for words, count in zip(topic_words(language), SENTENCES, strict=True)
    ]


def timed_topics():
    """As Whisper's JSON, at two words a second."""
    words = " ".join(topic_texts()).split()
    rows = [{"word": f" {word}", "start": 5 + at / 2, "end": 5.4 + at / 2} for at, word in enumerate(words)]
    return {"segments": [{"text": " ".join(words), "words": rows}]}


TEXT = " ".join(topic_texts())
CHAPTER_WORDS = len(TEXT.split()) // 3
