# Train the bundled model `english-nc`: the adapters of `english`, trained on with talks and lectures.
# Their terms rule out commercial use.
#
#   speechseg run recipes/english-nc.yaml corpus=DATA out=runs/english-nc
#
# docs/model-card.md says what DATA holds. The model is written to OUT/model.
version: 1
pipeline: train
corpus: null
out: runs/english-nc
seed: 0
# Of each corpus. The budget covers fewer than this.
limit: 1500
train:
  name: english-nc
  languages: [en]
  licence: non-commercial use only
  commercial_use: false
  device: auto
  text:
    - {name: ted, share: 0.55, tagger_share: 0.8, set_aside: 0.1, leave_out: iwslt2011/leave_out.txt}
    - {name: ocw, share: 0.45, tagger_share: 0.2, set_aside: 0.05, by_speaker: false}
  dev_limit: 24
  audio: [speech, ted_aligned/prosody.jsonl.gz]
  pitch_tracker: fast
  encoder:
    name: modernbert-base-16-3207dca5
    start_from: english
    window_tokens: 384
    sentence_tokens: 40
    overlap: 0.1
    learning_rate: 1.2e-4
    batch: 5
    bare_share: 0
    steps: 2213
    minutes: 360
  tagger:
    start_from: english
    adapted_layers: 16
    window_tokens: 256
    learning_rate: 1.6e-4
    batch: 4
    steps: 202
    minutes: 60
  fusion:
    dampings: [0.3, 1.0]
    doubt_cost: 4
