"""Stand in for the kitchen: bake and score what a plan asks for, and add it to the log.

python taste.py plan.csv log.csv
"""

import csv
import random
import sys
from pathlib import Path

plan, log = map(Path, sys.argv[1:])
with Path(__file__).with_name("cakes_truth.csv").open() as file:
    truth = {row["arm"]: float(row["score"]) for row in csv.DictReader(file)}
noise = random.Random(log.read_text())
with plan.open() as wanted, log.open("a") as file:
    for row in csv.DictReader(wanted):
        for _ in range(int(row["measure"])):
            print(f"{row['arm']},{noise.gauss(truth[row['arm']], 1):.1f}", file=file)
