# A model folder, from corpora with reference breaks.
version: 3
family: train
stages: [read, encoder, tagger, measure, fusion]
