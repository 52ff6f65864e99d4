# Train the bundled model `open`, for any language, on text that allows commercial use.
#
#   speechseg run recipes/open.yaml corpus=DATA out=runs/open
#
# docs/model-card.md says what DATA holds. The model is written to OUT/model.
version: 1
pipeline: train
corpus: null
out: runs/open
seed: 0
train:
  name: open
  licence: CC BY-SA 4.0
  device: auto
  # These corpora have few speakers, so their documents are held out one by one.
  text:
    - {name: whitehouse, share: 0.3, set_aside: 0.08, by_speaker: false}
    - {name: languages/es_congreso, share: 0.25, set_aside: 0.08, by_speaker: false}
    - {name: languages/zh_archivetw, share: 0.12, set_aside: 0.08, by_speaker: false}
    - {name: changelog, share: 0.17, set_aside: 0.05, by_speaker: false}
    - {name: open/bitcoin_talks, share: 0.11, set_aside: 0.08, by_speaker: false}
    - {name: open/optech_turns, share: 0.05, set_aside: 0, by_speaker: false}
  # These choose two numbers of the decoder, and train nothing.
  extra_dev: [ted, languages/de_ted, languages/de_bundestag, languages/fr_belgium, languages/nl_belgium,
              languages/pt_dilma, languages/ru_kremlin, languages/ja_pm]
  dev_limit: 20
  # These fit six numbers, for pauses, pitch and loudness.
  audio: [speech, ted_aligned/prosody.jsonl.gz]
  pitch_tracker: fast
  encoder:
    name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    embedding_group: 4
    frozen_layers: 3
    bare_share: 0.05
    switched_share: 0.5
    tag_windows: 2
    minutes: 100
    more_minutes: [105]
  fusion:
    # The cue phrases are English.
    leave_out: [cues]
    thresholds: [0.16, 0.19, 0.22, 0.25, 0.27, 0.29, 0.31, 0.34]
    dampings: [0.3, 0.6, 1.0]
