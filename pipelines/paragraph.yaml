# Paragraphs, the feature table and, where the corpus has reference breaks, scores.
version: 2
stages: [read, transcribe, language, align, punctuate, sentences, contours, features, encode, segment,
         explain, write, table, evaluate]
