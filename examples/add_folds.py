#!/usr/bin/env python3
"""add_folds.py < LOG.csv > FOLDED.csv: gives a native table the folds of docs/results.md.

The students are listed as they first appear, shuffled with the seed 1, and dealt to folds 0 to 4.
"""

import csv
import random
import sys

rows = list(csv.DictReader(sys.stdin))
students = list(dict.fromkeys(row["student"] for row in rows))
random.Random(1).shuffle(students)
folds = {student: place % 5 for place, student in enumerate(students)}
writer = csv.DictWriter(sys.stdout, list({**rows[0], "fold": ""}), lineterminator="\n")
writer.writeheader()
writer.writerows({**row, "fold": str(folds[row["student"]])} for row in rows)
