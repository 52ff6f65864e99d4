# The feature table alone.
version: 3
family: paragraph
stages: [read, transcribe..segment, table]
