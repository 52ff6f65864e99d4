# A model folder in the style of a corpus.
version: 2
stages: [read, transcribe..encode, adapt]
