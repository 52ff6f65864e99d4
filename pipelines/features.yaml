# The feature table alone.
version: 2
stages: [read, transcribe..segment, table]
