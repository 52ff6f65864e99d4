# A model folder in the style of a corpus.
version: 2
stages: [read, transcribe, language, align, punctuate, speakers, sentences, contours, features, encode, adapt]
