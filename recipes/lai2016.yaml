# Rebuild the tables of Lai, Farrús and Moore (2016) on a corpus with reference breaks.
#
#   speechseg run recipes/lai2016.yaml corpus=DIR [limit=N] [folds=K] out=DIR
#
# It needs the [train] and [linguistics] extras, and writes results.csv, significance.csv and tables.md.
# See docs/papers.md.
version: 1
pipeline: lai2016
corpus: null
split: all
out: runs/lai2016
folds: 10
linguistics:
  stanza_models: null   # Stanza's own folder
  language_model: null  # estimated from each training fold
  topics: 100
lai:
  classifiers: [svm, adaboost, blstm]
  sets: [dur, prosody, lm, syntax, surface-cw-bow, pos, bow, cw, surface, lex.coh, lex.base, lex.all,
         cw+bow, cw+prosody, lex.all+prosody]
