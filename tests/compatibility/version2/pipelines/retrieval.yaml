# Chunkers compared by how well their chunks answer questions.
version: 2
stages: [read, chunk, retrieve, answer]
