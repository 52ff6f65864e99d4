# The chapter model, from corpora with titled chapters.
version: 3
family: chapters
stages: [read, scorer, ranker]
