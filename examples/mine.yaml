# From the repository's root: snakemake identification leaderboard --cores 2 --configfile examples/mine.yaml
own_algorithms:
  My rule: {file: examples/my_rule.py, rule: choose}
own_instances:
  Cakes: {arms: examples/cakes_truth.csv, means: score, sigma: 1, tolerance: 0.5}
