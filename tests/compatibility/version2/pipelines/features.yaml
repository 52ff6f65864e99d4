# The feature table alone.
version: 2
stages: [read, transcribe, language, align, punctuate, speakers, sentences, contours, features, encode, segment, table]
