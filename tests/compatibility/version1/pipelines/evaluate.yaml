# Scores alone.
version: 1
stages: [read, contours, features, encode, segment, evaluate]
