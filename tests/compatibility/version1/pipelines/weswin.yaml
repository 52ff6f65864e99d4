# Abbasi et al.'s search over windows, its scores and its figures.
version: 1
stages: [read, backbones, search, figures]
