# The feature table alone.
version: 1
stages: [read, contours, features, encode, segment, table]
