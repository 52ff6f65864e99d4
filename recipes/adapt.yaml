# Teach the model your own style, from a folder of paragraphed or corrected transcripts, with or without audio.
#
#   speechseg run recipes/adapt.yaml corpus=DIR out=runs/adapt
#   speechseg paragraph talk.json --model runs/adapt/model
version: 1
pipeline: adapt
corpus: null
split: all
out: runs/adapt
adapt:
  set_aside: 0.25  # the share of the recordings that each fold of the cross-validation holds out
