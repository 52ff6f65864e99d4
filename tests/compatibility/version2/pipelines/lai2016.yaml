# Lai et al.'s tables, by cross-validation.
version: 2
stages: [read, transcribe, language, align, punctuate, speakers, sentences, contours, features, annotate,
         crossvalidate, tables]
