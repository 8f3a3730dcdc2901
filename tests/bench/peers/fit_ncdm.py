"""fit_ncdm.py PACKAGE GIVEN HIDDEN: fits EduCDM's NCDM, and prints a line of JSON each epoch."""

import contextlib
import csv
import importlib
import json
import sys
import time
import types

import torch

EPOCHS, BATCH = 6, 256

# Only NCDM is imported: the package's other models need more libraries.
package = types.ModuleType("EduCDM")
sys.path.append(sys.argv[1])
package.__path__ = [f"{sys.argv[1]}/EduCDM"]
sys.modules["EduCDM"] = package
vars(package)["CDM"] = importlib.import_module("EduCDM.meta").CDM
NCDM = importlib.import_module("EduCDM.NCDM").NCDM


def read(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def numbered(names):
    return {name: number for number, name in enumerate(sorted(set(names)))}


given, hidden = read(sys.argv[2]), read(sys.argv[3])
students = numbered(row["student"] for row in given)
questions = numbered(row["question"] for row in given)
concepts = numbered(name for row in given for name in row["concepts"].split(";"))


def tensors(rows):
    return (
        torch.tensor([students[row["student"]] for row in rows]),
        torch.tensor([questions[row["question"]] for row in rows]),
        torch.tensor([[float(c in row["concepts"].split(";")) for c in concepts] for row in rows]),
        torch.tensor([float(row["points"]) / float(row["maximum"]) for row in rows]),
    )


torch.manual_seed(1)
training, asked = tensors(given), tensors(hidden)[:3]
model, seconds = NCDM(len(concepts), len(questions), len(students)), 0.0
for _ in range(EPOCHS):
    batches = [[t[rows] for t in training] for rows in torch.randperm(len(given)).split(BATCH)]
    start = time.perf_counter()
    with contextlib.redirect_stdout(sys.stderr):
        model.train(batches, epoch=1)
    seconds += time.perf_counter() - start
    with torch.no_grad():
        print(json.dumps({"seconds": seconds, "p": model.ncdm_net.eval()(*asked).tolist()}))
