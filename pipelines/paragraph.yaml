# Paragraphs, the feature table and, where the corpus has reference breaks, scores.
version: 3
family: paragraph
stages: [read, transcribe..explain, write, table, evaluate]
