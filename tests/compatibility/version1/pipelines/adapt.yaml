# A model folder in the style of a corpus.
version: 1
stages: [read, contours, features, encode, adapt]
