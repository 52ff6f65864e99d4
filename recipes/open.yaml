# Train the bundled design on public-domain and CC BY-SA text alone, for uses that its own terms rule out.
#
#   speechseg run recipes/open.yaml corpus=DATA out=runs/open
#
# These corpora have no times, so the model goes by text alone. The model is written to OUT/model.
version: 1
pipeline: train
corpus: null
out: runs/open
seed: 0
train:
  device: auto
  text:
    # One speaker gives these speeches, so they are set aside one by one.
    - {name: whitehouse, share: 0.5, set_aside: 0.1, by_speaker: false}
    - {name: changelog, share: 0.5, set_aside: 0.1}
  audio: []
  encoder:
    name: sentence-transformers/all-MiniLM-L6-v2
    window_tokens: 256
    sentence_tokens: 32
    learning_rate: 1.2e-4
    batch: 8
    minutes: 100
  sentences:
    minutes: 12
