# Paragraph TED talks, dump their features, and score them against TED's own paragraphs.
#
#   speechseg run recipes/ted.yaml                      the bundled sample, in a synthetic voice
#   speechseg run recipes/ted.yaml corpus=DIR out=DIR   TED's JSON, TED-LIUM, or any other input
#
# docs/recipes.md lists every key.
version: 1
pipeline: paragraph
corpus: null
split: test  # for a corpus that is divided into train, dev and test
out: runs/ted
formats: [txt]
use_audio: true
breaks:
  length: medium
