# Lai et al.'s tables, by cross-validation.
version: 2
stages: [read, transcribe..features, annotate, crossvalidate, tables]
