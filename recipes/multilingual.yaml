# Train the bundled model `multilingual`: the adapter of `english`, trained on with other languages.
# It takes the tagger of `open`.
#
#   speechseg run recipes/multilingual.yaml corpus=DATA out=runs/multilingual
#
# docs/model-card.md says what DATA holds. The model is written to OUT/model.
version: 1
pipeline: train
corpus: null
out: runs/multilingual
seed: 0
train:
  name: multilingual
  # In Chinese it does no better than `open`.
  languages: [de, es, fr, it, ja, nl, pt, ru]
  licence: CC BY-SA 4.0
  device: auto
  # These corpora have few speakers, so their documents are held out one by one.
  text:
    - {name: languages/de_nationalrat, share: 0.17, set_aside: 0.03, by_speaker: false, use_dev: false}
    - {name: languages/fr_questions, share: 0.1, set_aside: 0.03, by_speaker: false, use_dev: false}
    - {name: languages/fr_mariage, share: 0.04, set_aside: 0, use_dev: false}
    - {name: languages/nl_tweedekamer, share: 0.1, set_aside: 0.05, by_speaker: false, use_dev: false}
    - {name: languages/pt_assembleia, share: 0.09, set_aside: 0.04, by_speaker: false, use_dev: false}
    - {name: languages/ru_duma, share: 0.17, set_aside: 0.03, by_speaker: false, use_dev: false}
    - {name: languages/es_congreso, share: 0.09, set_aside: 0.03, by_speaker: false}
    - {name: languages/pl_sejm, limit: 200, share: 0.04, set_aside: 0, use_dev: false}
    - {name: languages/ja_tokyo, limit: 350, share: 0.07, set_aside: 0.02, by_speaker: false, use_dev: false}
    - {name: languages/zh_archivetw, limit: 150, share: 0.03, set_aside: 0.05, by_speaker: false}
    - {name: languages/zh_workreports, limit: 40, share: 0.02, set_aside: 0, use_dev: false}
    # Talks keep it from learning only a parliament's style.
    - {name: open/bitcoin_talks, limit: 60, share: 0.08, set_aside: 0, use_dev: false}
  # These choose the decoder's threshold, and train nothing.
  extra_dev: [languages/de_ted, languages/de_bundestag, languages/fr_belgium, languages/nl_belgium,
              languages/pt_dilma, languages/ru_kremlin, languages/ja_pm]
  dev_limit: 12
  # These fit a few weights for pauses, pitch and loudness.
  audio: [speech, ted_aligned/prosody.jsonl.gz]
  pitch_tracker: fast
  encoder:
    name: modernbert-base-16-3207dca5
    start_from: english
    window_tokens: 384
    sentence_tokens: 40
    overlap: 0.1
    learning_rate: 8.0e-5
    batch: 5
    bare_share: 0
    steps: 443
    minutes: 120
  tagger:
    model: open
  fusion:
    # The cue phrases are English, and the encoder's states would teach it these corpora's house styles.
    leave_out: [cues, states]
    thresholds: [0.16, 0.19, 0.22, 0.25, 0.28]
    dampings: [0.3, 0.6, 1.0]
    doubt_cost: 1
