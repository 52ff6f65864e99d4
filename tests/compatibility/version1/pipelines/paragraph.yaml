# Paragraphs, the feature table and, where the corpus has reference breaks, scores.
version: 1
stages: [read, contours, features, encode, segment, write, table, evaluate]
