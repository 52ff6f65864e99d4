# Lai et al.'s tables, by cross-validation.
version: 1
stages: [read, contours, features, annotate, crossvalidate, tables]
