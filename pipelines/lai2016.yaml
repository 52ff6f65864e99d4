# Lai et al.'s tables, by cross-validation.
version: 3
family: lai2016
stages: [read, transcribe..features, annotate, crossvalidate, tables]
