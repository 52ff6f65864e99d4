# Chunkers compared by how well their chunks answer questions.
version: 3
family: retrieval
stages: [read, chunk, retrieve, answer]
