# The feature table alone.
version: 2
stages: [read, transcribe, language, align, punctuate, sentences, contours, features, encode, segment, table]
