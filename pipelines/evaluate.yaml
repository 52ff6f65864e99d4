# Scores alone.
version: 2
stages: [read, transcribe..segment, evaluate]
