# Train the bundled chapter model, on corpora under the MIT licence.
#
#   speechseg run recipes/chapters.yaml corpus=DATA out=runs/chapters
#
# docs/chapters.md says what DATA holds. The model is written to OUT/chapters.json.
version: 1
pipeline: chapters
corpus: null
out: runs/chapters
seed: 0
train_chapters:
  # Half of Optech's chapters open with one formula, so they count for less.
  corpora: {chapters/bitcoin: 1, chapters/optech: 0.4, chapters/qmsum: 1}
