model: null
use_audio: true
keep_breaks: false
punctuate: false
timestamps: false
max_tokens: null
asr_model: openai/whisper-base
device: cpu
windows:
  stride: 6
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
pipeline: paragraph
corpus: null
split: test
limit: null
keep_marks: false
out: runs/ted
cache: null
formats:
- txt
jobs: null
scheduler: null
seed: 0
