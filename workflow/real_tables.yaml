# snakemake real_tables --cores 2 --configfile workflow/real_tables.yaml
# The tables are not ours to ship. docs/learned.md says how each is made from its source.

real_tables:
  folder: data
  tables:
    Direct arylation:
      file: direct_arylation.csv
      outcome: yield
      credit: Shields et al., Nature (2021); github.com/b-shields/edbo
    Buchwald-Hartwig:
      file: buchwald_hartwig.csv
      outcome: yield
      credit: Ahneman et al., Science (2018); github.com/doylelab/rxnpredict
    Crossed barrel:
      file: crossed_barrel.csv
      outcome: toughness
      credit: Gongora et al., Science Advances (2020); github.com/PV-Lab/Benchmarking
    OER catalysts:
      file: oer_catalysts.csv
      outcome: overpotential
      minimize: true
      credit: Stein et al., Chemical Science (2020); github.com/aspuru-guzik-group/olympus
    Translation:
      file: translation.csv
      outcome: bleu
      credit: Zhang and Duh, TACL (2020); github.com/Este1le/hpo_nmt
    TrpB enzyme:
      file: trpb_enzyme.csv
      outcome: fitness
      credit: Johnston et al., PNAS (2024), library 3I; github.com/COLA-Laboratory/GraphFLA
    GPU kernel:
      file: gpu_kernel.csv
      outcome: gflops
      credit: The Auto-Tuning Association; github.com/AutoTuningAssociation/benchmark_hub
    TrpB needle:
      file: trpb_needle.csv
      outcome: fitness
      credit: Johnston et al., PNAS (2024), library 3D; github.com/COLA-Laboratory/GraphFLA
