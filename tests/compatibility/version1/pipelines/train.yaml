# A model folder, from corpora with reference breaks.
version: 1
stages: [read, encoder, sentences, measure, fusion]
