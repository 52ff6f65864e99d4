# Train the bundled model `english`, on text that allows commercial use.
# The same command goes on from the last checkpoint.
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
  licence: CC BY-SA 4.0
  device: auto
  # These corpora have few speakers, so their documents are held out one by one.
  text:
    - {name: whitehouse, share: 0.24, tagger_share: 0.3, set_aside: 0.03, by_speaker: false, use_dev: false}
    - {name: changelog, share: 0.2, tagger_share: 0.33, set_aside: 0.02, by_speaker: false}
    - {name: open/pm_australia, share: 0.21, tagger_share: 0.15, set_aside: 0.03, by_speaker: false, use_dev: false}
    - {name: open/optech_turns, share: 0, tagger_share: 0.15, set_aside: 0.08, by_speaker: false, use_dev: false}
    - {name: open/rustacean, share: 0.07, tagger_share: 0.07, set_aside: 0, use_dev: false}
    - {name: open/bitcoin_talks, share: 0.28, tagger_share: 0, set_aside: 0.05, by_speaker: false, use_dev: false}
  # These choose thresholds, and fit a few weights for pauses.
  extra_dev: [ted, ocw]
  dev_limit: 24
  audio: [speech, ted_aligned/prosody.jsonl.gz]
  pitch_tracker: fast
  encoder:
    name: modernbert-base-16-3207dca5
    window_tokens: 384
    sentence_tokens: 40
    overlap: 0.1
    learning_rate: 1.2e-4
    batch: 5
    bare_share: 0
    steps: 1011
    minutes: 240
  tagger:
    # The backbone saw little text without marks or capitals, so its lower layers must change too.
    adapted_layers: 16
    window_tokens: 256
    learning_rate: 2.5e-4
    batch: 4
    steps: 2320
    minutes: 360
  fusion:
    # The encoder's states would teach it these corpora's house styles.
    leave_out: [states]
    # Talks would take a higher threshold, and lectures a lower one.
    thresholds: [0.31]
    dampings: [1.0]
    doubt_cost: 4
