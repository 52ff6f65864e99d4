# Abbasi et al.'s search over windows, its scores and its figures.
version: 2
stages: [read, backbones, search, figures]
