# The experiments of Abbasi et al.: choose stride, weighting and threshold on dev, score on test, and plot.
#
#   speechseg run recipes/weswin.yaml corpus=DIR [limit=N] out=DIR                        the bundled encoder
#   speechseg run recipes/weswin.yaml corpus=DIR weswin.backbones=FacebookAI/roberta-base  train one, then the same
#
# It needs the [train] extra, and writes results.csv, search.csv, tables.md and four figures. See docs/papers.md.
version: 1
pipeline: weswin
corpus: null
out: runs/weswin
weswin:
  # The paper's are google-bert/bert-base-uncased, FacebookAI/roberta-base and allenai/longformer-base-4096.
  # answerdotai/ModernBERT-base runs too. The bundled encoder, which is searched if none is named, is made from it.
  backbones: []
  strides: [10, 8, 6, 4, 2]
  embedder: sentence-transformers/all-MiniLM-L6-v2
train:
  encoder:
    window_tokens: 512  # 1024 or 2048 for Longformer; a backbone that reads fewer gets its own limit
    sentence_tokens: 125
    learning_rate: 1.0e-5
    batch: 8
    bare_share: 0
    minutes: 60  # for each backbone
llm:
  url: null  # With an OpenAI-compatible server, the table gets the LLM chunker too.
  model: null
  timeout: 120
  max_calls: 5000
