model: null
language: null
encoding: null
use_audio: true
keep_breaks: false
punctuate: false
timestamps: false
chapters: false
chapter_words: null
chapter_model: null
title: null
link: null
speakers: {}
cues: paragraph
llm:
  url: null
  model: null
  timeout: 30.0
  retries: 2
  max_calls: 200
max_tokens: null
min_tokens: null
asr_model: openai/whisper-base
device: cpu
windows:
  stride: auto
  weighting: polynomial
  k: 5
  p: 2.0
  epsilon: 0.1
breaks:
  length: medium
  threshold: null
  min_sentences: 1
  max_words: null
version: 1
pipeline: train
corpus: null
split: test
limit: null
keep_marks: false
out: runs/train
cache: null
formats:
- txt
jobs: null
scheduler: null
seed: 0
train:
  name: english
  languages:
  - en
  licence: non-commercial use only
  device: auto
  text:
  - name: ted
    share: 0.66
    set_aside: 0.15
    by_speaker: true
    tagger_share: 0.86
    leave_out: iwslt2011/leave_out.txt
  - name: ocw
    share: 0.27
    set_aside: 0.15
    by_speaker: true
    tagger_share: 0.08
    leave_out: null
  - name: whitehouse
    share: 0.07
    set_aside: 0.0
    by_speaker: true
    tagger_share: 0.06
    leave_out: null
  audio:
  - speech
  - ted_aligned/prosody.jsonl.gz
  pitch_tracker: fast
  extra_dev: []
  dev_limit: null
  encoder:
    minutes: 100.0
    steps: null
    embedding_group: null
    frozen_layers: 0
    name: sentence-transformers/all-MiniLM-L6-v2
    start_from: null
    window_tokens: 256
    sentence_tokens: 32
    learning_rate: 0.00012
    batch: 8
    more_minutes:
    - 72.0
    bare_share: 0.08
    switched_share: 0.0
    tag_windows: 0
  distillation: null
  tagger:
    minutes: 120.0
    steps: null
    embedding_group: 2
    frozen_layers: 0
    start_from: null
    learning_rate: 0.00025
    batch: 16
  sentences: null
  fusion:
    epochs: 6
    members: 4
    learning_rate: 0.002
    audio_penalty: 10.0
    leave_out: []
    thresholds:
    - 0.22
    - 0.25
    - 0.27
    - 0.29
    - 0.31
    - 0.34
    - 0.38
    dampings:
    - 0.3
train_chapters:
  corpora: {}
  interview_weight: 4.0
  penalty: 20.0
  steps: 1500
adapt:
  set_aside: 0.25
  penalty: 100.0
folds: 10
linguistics:
  stanza_models: null
  language_model: null
  topics: 100
  min_frequency: null
lai:
  sets:
  - dur
  - prosody
  - lm
  - syntax
  - surface-cw-bow
  - pos
  - bow
  - cw
  - surface
  - lex.coh
  - lex.base
  - lex.all
  - cw+bow
  - cw+prosody
  - lex.all+prosody
  classifiers:
  - svm
  - adaboost
  - blstm
weswin:
  backbones: []
  pretraining_corpus: null
  dev_limit: null
  test_limit: null
  strides:
  - 10
  - 8
  - 6
  - 4
  - 2
  embedder: sentence-transformers/all-MiniLM-L6-v2
retrieval:
  mean_tokens: 250
  embedder: sentence-transformers/all-MiniLM-L6-v2
  bertscore_model: FacebookAI/roberta-base
  bertscore_layer: 10
