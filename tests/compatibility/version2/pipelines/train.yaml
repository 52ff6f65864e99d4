# A model folder, from corpora with reference breaks.
version: 2
stages: [read, encoder, tagger, measure, fusion]
