# Train the bundled model `english`. The same command goes on from the last checkpoint.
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
  name: english
  languages: [en]
  licence: non-commercial use only
  commercial_use: false
  device: auto
  text:
    - {name: ted, share: 0.66, tagger_share: 0.86, set_aside: 0.15, leave_out: iwslt2011/leave_out.txt}
    - {name: ocw, share: 0.27, tagger_share: 0.08, set_aside: 0.15}
    - {name: whitehouse, share: 0.07, tagger_share: 0.06, set_aside: 0}
  audio: [speech, ted_aligned/prosody.jsonl.gz]
  pitch_tracker: fast
  encoder:
    name: sentence-transformers/all-MiniLM-L6-v2
    window_tokens: 256
    sentence_tokens: 32
    learning_rate: 1.2e-4
    batch: 8
    minutes: 100
    more_minutes: [72]
  tagger:
    minutes: 120
