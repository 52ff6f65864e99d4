# Abbasi et al.'s search over windows, its scores and its figures.
version: 3
family: weswin
stages: [read, backbones, search, figures]
