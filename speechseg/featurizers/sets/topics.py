"""Coherence across each gap by LDA, LSA and TF-IDF from gensim, and by lexical chains (Lai et al., section 2.4)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from speechseg.core.arrays import Floats, shifted
from speechseg.featurizers.coherence import BLOCK, chain_cohesion, depth_scores, smoothed, vector_similarity
from speechseg.featurizers.extractor import Column
from speechseg.featurizers.sets.dataset import Dataset, Numbers
from speechseg.lang.english import ENGLISH

_SPACES = {"lda": "LDA topics", "lsa": "LSA dimensions", "corpus_tfidf": "TF-IDF, weighted over the corpus"}
_MEASURES = {
    "similarity": "Cosine of the three sentences up to here with the next three, smoothed",
    "depth": "TextTiling's depth score of that similarity",
    "prev": "Cosine with the sentence before",
    "next": "Cosine with the sentence after",
}
TOPIC_COLUMNS = [
    Column(f"{space}_{measure}", f"{meaning}, in {title}.")
    for space, title in _SPACES.items()
    for measure, meaning in _MEASURES.items()
]
CHAIN_COLUMNS = [
    Column("lc_lemma", "Cohesion across the following gap, by chains of all lemmas."),
    Column("lc_gt1", "The same, by chains of two mentions or more."),
    Column("lc_sw", "The same, by chains of lemmas that are not stop words."),
]
ENTITY_COLUMNS = [Column("lc_entity", "Cohesion across the following gap, by coreference chains.")]
_MIN_TALKS_TO_DROP_COMMON_WORDS = 10
_LDA_PASSES = 5
_LDA_ITERATIONS_PER_SENTENCE = 6


def topic_coherence(dataset: Dataset) -> Numbers:
    spaces = _fit_spaces(dataset)
    examples = []
    for example in dataset.examples:
        values: dict[str, Floats] = {}
        for space, vectors in zip(_SPACES, spaces(example.annotation.lemmas), strict=True):
            similarity = smoothed(vector_similarity(vectors, BLOCK))
            following = np.append(vector_similarity(vectors, 1), np.nan)
            values |= {f"{space}_similarity": np.append(similarity, np.nan)}
            values |= {f"{space}_depth": np.append(depth_scores(similarity), np.nan)}
            values |= {f"{space}_prev": shifted(following, -1), f"{space}_next": following}
        examples.append(values)
    return Numbers.of(TOPIC_COLUMNS, examples)


def _fit_spaces(dataset: Dataset) -> Callable[[Sequence[list[str]]], list[Floats]]:
    """Each talk is a document. The function gives a talk's sentence vectors in each space."""
    from gensim.corpora import Dictionary
    from gensim.matutils import corpus2csc
    from gensim.models import LdaModel, LsiModel, TfidfModel

    texts = [[lemma for lemmas in example.annotation.lemmas for lemma in lemmas] for example in dataset.training]
    dictionary: Any = Dictionary(texts)
    if len(texts) >= _MIN_TALKS_TO_DROP_COMMON_WORDS:
        dictionary.filter_extremes(no_below=1, no_above=0.5, keep_n=None)
    else:
        dictionary.filter_tokens(
            [dictionary.token2id[word] for word in ENGLISH.stop_words & dictionary.token2id.keys()]
        )
    if not len(dictionary):
        return lambda lemmas: [np.full((len(lemmas), 1), np.nan)] * len(_SPACES)
    bags, topics = list(map(dictionary.doc2bow, texts)), dataset.settings.topics
    # One is added so that a word in every talk keeps some weight, which matters when there are few talks.
    tfidf = TfidfModel(dictionary=dictionary, wglobal=lambda holding, total: np.log2((total + 1) / holding))
    weights = np.array([tfidf.idfs[term] for term in range(len(dictionary))])
    lsa = LsiModel(tfidf[bags], min(topics, len(bags)), dictionary, random_seed=dataset.seed)
    lda = LdaModel(bags, topics, dictionary, passes=_LDA_PASSES, eval_every=None, random_state=dataset.seed)
    lda.iterations = _LDA_ITERATIONS_PER_SENTENCE

    def vectors(lemmas: Sequence[list[str]]) -> list[Floats]:
        sentences = list(map(dictionary.doc2bow, lemmas))
        counts = corpus2csc(sentences, len(dictionary)).tocsr()
        used = np.flatnonzero(np.diff(counts.indptr))
        weighted = counts[used].toarray().T * weights[used]
        lda.random_state = np.random.RandomState(dataset.seed)
        return [lda.inference(sentences)[0] - lda.alpha, weighted @ lsa.projection.u[used], weighted]

    return vectors


def lemma_chains(dataset: Dataset) -> Numbers:
    examples = []
    for example in dataset.examples:
        lemmas = example.annotation.lemmas
        content = [[lemma for lemma in row if lemma not in ENGLISH.stop_words] for row in lemmas]
        gaps = [chain_cohesion(lemmas), chain_cohesion(lemmas, shortest=2), chain_cohesion(content)]
        examples.append({column.name: np.append(own, np.nan) for column, own in zip(CHAIN_COLUMNS, gaps, strict=True)})
    return Numbers.of(CHAIN_COLUMNS, examples)


def entity_chains(dataset: Dataset) -> Numbers:
    gaps = (chain_cohesion(example.annotation.entities or ()) for example in dataset.examples)
    return Numbers.of(ENTITY_COLUMNS, [{"lc_entity": np.append(own, np.nan)} for own in gaps])
