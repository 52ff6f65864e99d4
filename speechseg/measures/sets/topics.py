"""Coherence across each gap by LDA, LSA and TF-IDF from gensim, and by lexical chains (Lai et al., section 2.4)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from speechseg.arrays import Floats, shifted
from speechseg.measures.coherence import BLOCK, chain_cohesion, depth_scores, smoothed, vector_similarity
from speechseg.measures.declaration import Column
from speechseg.measures.sets.blocks import Numbers, Study
from speechseg.text.lexicon import STOP_WORDS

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
_FEWEST_TALKS_TO_DROP_COMMON_WORDS = 10
_LDA_PASSES = 5
_LDA_ITERATIONS_A_SENTENCE = 6


def topic_coherence(study: Study) -> Numbers:
    spaces = _fit_spaces(study)
    talks = []
    for talk in study.talks:
        values: dict[str, Floats] = {}
        for space, vectors in zip(_SPACES, spaces(talk.annotation.lemmas), strict=True):
            similarity = smoothed(vector_similarity(vectors, BLOCK))
            following = np.append(vector_similarity(vectors, 1), np.nan)
            values |= {f"{space}_similarity": np.append(similarity, np.nan)}
            values |= {f"{space}_depth": np.append(depth_scores(similarity), np.nan)}
            values |= {f"{space}_prev": shifted(following, -1), f"{space}_next": following}
        talks.append(values)
    return Numbers.of(TOPIC_COLUMNS, talks)


def _fit_spaces(study: Study) -> Callable[[Sequence[list[str]]], list[Floats]]:
    """Each talk is a document. The function gives a talk's sentence vectors in each space."""
    from gensim.corpora import Dictionary
    from gensim.matutils import corpus2csc
    from gensim.models import LdaModel, LsiModel, TfidfModel

    texts = [[lemma for lemmas in talk.annotation.lemmas for lemma in lemmas] for talk in study.training]
    dictionary: Any = Dictionary(texts)
    if len(texts) >= _FEWEST_TALKS_TO_DROP_COMMON_WORDS:
        dictionary.filter_extremes(no_below=1, no_above=0.5, keep_n=None)
    else:
        dictionary.filter_tokens([dictionary.token2id[word] for word in STOP_WORDS & dictionary.token2id.keys()])
    if not len(dictionary):
        return lambda lemmas: [np.full((len(lemmas), 1), np.nan)] * len(_SPACES)
    bags, topics = list(map(dictionary.doc2bow, texts)), study.settings.topics
    # One is added so that a word in every talk keeps some weight, which matters when there are few talks.
    tfidf = TfidfModel(dictionary=dictionary, wglobal=lambda holding, total: np.log2((total + 1) / holding))
    weights = np.array([tfidf.idfs[term] for term in range(len(dictionary))])
    lsa = LsiModel(tfidf[bags], min(topics, len(bags)), dictionary, random_seed=study.seed)
    lda = LdaModel(bags, topics, dictionary, passes=_LDA_PASSES, eval_every=None, random_state=study.seed)
    lda.iterations = _LDA_ITERATIONS_A_SENTENCE

    def vectors(lemmas: Sequence[list[str]]) -> list[Floats]:
        sentences = list(map(dictionary.doc2bow, lemmas))
        counts = corpus2csc(sentences, len(dictionary)).tocsr()
        used = np.flatnonzero(np.diff(counts.indptr))
        weighted = counts[used].toarray().T * weights[used]
        lda.random_state = np.random.RandomState(study.seed)
        return [lda.inference(sentences)[0] - lda.alpha, weighted @ lsa.projection.u[used], weighted]

    return vectors


def lemma_chains(study: Study) -> Numbers:
    talks = []
    for talk in study.talks:
        lemmas = talk.annotation.lemmas
        content = [[lemma for lemma in row if lemma not in STOP_WORDS] for row in lemmas]
        gaps = [chain_cohesion(lemmas), chain_cohesion(lemmas, shortest=2), chain_cohesion(content)]
        talks.append({column.name: np.append(own, np.nan) for column, own in zip(CHAIN_COLUMNS, gaps, strict=True)})
    return Numbers.of(CHAIN_COLUMNS, talks)


def entity_chains(study: Study) -> Numbers:
    gaps = (chain_cohesion(talk.annotation.entities or ()) for talk in study.talks)
    return Numbers.of(ENTITY_COLUMNS, [{"lc_entity": np.append(own, np.nan)} for own in gaps])
