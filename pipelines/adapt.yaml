# A model folder in the style of a corpus.
version: 3
family: adapt
stages: [read, transcribe..encode, adapt]
