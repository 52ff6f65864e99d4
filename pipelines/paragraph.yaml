# Paragraphs, the feature table and, where the corpus has reference breaks, scores.
version: 2
stages: [read, transcribe..explain, write, table, evaluate]
