# Which chunker suits these recordings and questions?
#
#   speechseg run recipes/retrieval.yaml corpus=DIR out=DIR [llm.url=URL llm.model=NAME]
#
# It needs the [retrieval] extra, and writes results.csv, questions.csv and tables.md. See docs/retrieval.md.
version: 1
pipeline: retrieval
corpus: null
out: runs/retrieval
retrieval:
  mean_tokens: 250
  embedder: sentence-transformers/all-MiniLM-L6-v2
llm:
  url: null  # Any OpenAI-compatible server. A key comes from SPEECHSEG_LLM_KEY, or for OpenAI from OPENAI_API_KEY.
  model: null
  timeout: 120
  max_calls: 5000
