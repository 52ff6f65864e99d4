# The chapter model, from corpora with titled chapters.
version: 2
stages: [read, scorer, ranker]
