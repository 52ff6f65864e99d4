"""Training the punctuation tagger."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from tokenizers import Tokenizer

from speechseg.models.manifest import TAGGER_GRAPH
from speechseg.models.registry import model_folder
from speechseg.models.windows import pack_pieces
from speechseg.training.examples import LabelledText
from speechseg.training.fine_tuning import fine_tune, set_first_weights, start_network
from speechseg.training.gradients import Term
from speechseg.training.loop import TrainingRun
from speechseg.training.losses import tag_terms
from speechseg.training.network import Network
from speechseg.training.settings import TaggerSettings
from speechseg.training.tag_examples import tag_stream


def train_tagger(
    corpora: Sequence[Sequence[LabelledText]],
    shares: Sequence[float],
    name: str,
    settings: TaggerSettings,
    run: TrainingRun,
) -> tuple[Network, Tokenizer, int]:
    """Train, or go on from the run's checkpoint. Also returns the number of steps."""
    network, tokenizer = start_network(name, settings, 0, run)
    windows = tag_stream(corpora, shares, tokenizer, min(settings.window_tokens, network.max_tokens), run.seed)
    earlier = model_folder(settings.start_from) / TAGGER_GRAPH if settings.start_from else None
    set_first_weights(network, earlier, (pack_pieces([(one.ids, one.ends)], network.special) for one in windows))

    def batch() -> list[Term]:
        return tag_terms(network, list(islice(windows, settings.batch)), run.threads)

    return network, tokenizer, fine_tune(network, batch, settings.learning_rate, settings, run)
