# Train the bundled model. The same command goes on from the last checkpoint.
#
#   speechseg run recipes/train.yaml corpus=DATA out=runs/train
#
# docs/model-card.md says what DATA holds. The model is written to OUT/model.
version: 1
pipeline: train
corpus: null
out: runs/train
seed: 0
train:
  device: auto
  text:
    - {name: ted, share: 0.66, set_aside: 0.15}
    - {name: ocw, share: 0.27, set_aside: 0.15}
    - {name: whitehouse, share: 0.07, set_aside: 0}
  audio: [speech, ted_aligned/prosody.jsonl.gz]
  encoder:
    name: sentence-transformers/all-MiniLM-L6-v2
    window_tokens: 256
    sentence_tokens: 32
    learning_rate: 1.2e-4
    batch: 8
    minutes: 100
    more_minutes: [72]
  sentences:
    minutes: 12
