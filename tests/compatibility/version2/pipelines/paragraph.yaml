# Paragraphs, the feature table and, where the corpus has reference breaks, scores.
version: 2
stages: [read, transcribe, language, align, punctuate, speakers, sentences, contours, features, encode, segment,
         chapters, explain, write, table, evaluate]
