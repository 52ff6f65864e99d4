# Train the bundled model `open`, for any language, on text that allows commercial use.
# `english` is its teacher on the English corpora.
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
  # Their dev splits are like them, so other corpora choose the thresholds.
  text:
    # The teacher scores every English text, hence their limits.
    - {name: open/pm_australia, limit: 64, share: 0.24, tagger_share: 0.02, set_aside: 0.07, by_speaker: false, use_dev: false}
    - {name: changelog, limit: 340, share: 0.3, tagger_share: 0.05, set_aside: 0.06, by_speaker: false, use_dev: false}
    - {name: whitehouse, limit: 40, share: 0.16, tagger_share: 0, set_aside: 0, use_dev: false}
    - {name: open/bitcoin_talks, limit: 50, share: 0.24, tagger_share: 0, set_aside: 0, use_dev: false}
    - {name: languages/de_nationalrat, share: 0.14, tagger_share: 0.14, set_aside: 0.03, by_speaker: false}
    - {name: languages/fr_questions, share: 0.09, tagger_share: 0.11, set_aside: 0.03, by_speaker: false, use_dev: false}
    - {name: languages/fr_mariage, share: 0.02, tagger_share: 0.02, set_aside: 0, use_dev: false}
    - {name: languages/nl_tweedekamer, share: 0.06, tagger_share: 0.09, set_aside: 0.05, by_speaker: false, use_dev: false}
    - {name: languages/pt_assembleia, share: 0.08, tagger_share: 0.1, set_aside: 0.04, by_speaker: false, use_dev: false}
    - {name: languages/ru_duma, share: 0.1, tagger_share: 0.12, set_aside: 0.03, by_speaker: false, use_dev: false}
    - {name: languages/es_congreso, share: 0.08, tagger_share: 0.05, set_aside: 0.03, by_speaker: false}
    - {name: languages/it_europarl, limit: 250, share: 0, tagger_share: 0.05, set_aside: 0, use_dev: false}
    - {name: languages/pl_sejm, limit: 200, share: 0.04, tagger_share: 0.04, set_aside: 0, use_dev: false}
    - {name: languages/tr_tbmm, limit: 200, share: 0.03, tagger_share: 0.035, set_aside: 0, use_dev: false}
    - {name: languages/ar_wikipedia, limit: 150, share: 0.02, tagger_share: 0.03, set_aside: 0, use_dev: false}
    - {name: languages/ko_presidents, limit: 150, share: 0.04, tagger_share: 0.035, set_aside: 0.02, by_speaker: false, use_dev: false}
    - {name: languages/ja_tokyo, limit: 350, share: 0.06, tagger_share: 0.07, set_aside: 0.02, by_speaker: false, use_dev: false}
    - {name: languages/zh_archivetw, limit: 150, share: 0.03, tagger_share: 0.03, set_aside: 0.05, by_speaker: false}
    - {name: languages/zh_workreports, limit: 40, share: 0.03, tagger_share: 0.025, set_aside: 0, use_dev: false}
  # These choose thresholds, and train nothing.
  extra_dev: [ted, languages/de_ted, languages/de_bundestag, languages/fr_belgium, languages/nl_belgium,
              languages/pt_dilma, languages/ru_kremlin, languages/ja_pm]
  dev_limit: 12
  # These fit a few weights for pauses, pitch and loudness.
  audio: [speech, ted_aligned/prosody.jsonl.gz]
  pitch_tracker: fast
  encoder:
    name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    start_from: open
    embedding_group: 4
    learning_rate: 1.5e-4
    batch: 4
    tag_windows: 6
    bare_share: 0
    switched_share: 0.15
    steps: 737
    minutes: 240
  distillation:
    teacher: {model: english}
    steps: 1987
    minutes: 240
  fusion:
    # The cue phrases are English, and the encoder's states would teach it these corpora's house styles.
    leave_out: [cues, states]
    thresholds: [0.16, 0.19, 0.22, 0.25, 0.28]
    dampings: [0.3, 0.6, 1.0]
    doubt_cost: 1
