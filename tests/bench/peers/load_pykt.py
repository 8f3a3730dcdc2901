"""Loads a file with one of pyKT's own loaders, and prints the steps that it holds.

load_pykt.py PACKAGE_FOLDER questions|concepts SEQUENCES.csv KEYID2IDX.json
"""

import json
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path

import torch

package, level, sequences, numbering = sys.argv[1:]
ids = json.loads(Path(numbering).read_text())
# The loaders make their tensors on a GPU, and the package as a whole needs wandb.
torch.cuda.FloatTensor, torch.cuda.LongTensor = torch.FloatTensor, torch.LongTensor
loaders = Path(package) / "pykt" / "datasets"
common = (sequences, ["questions", "concepts"], set(range(-1, 5)))
with redirect_stdout(sys.stderr):
    if level == "questions":
        loader = runpy.run_path(str(loaders / "que_data_loader.py"))["KTQueDataset"]
        dataset = loader(*common, len(ids["concepts"]), ids["max_concepts"])
    else:
        dataset = runpy.run_path(str(loaders / "data_loader.py"))["KTDataset"](*common)
marks, concepts = dataset.dori["rseqs"], dataset.dori["cseqs"]
scored = sum(int(dataset[row]["smasks"].sum()) for row in range(len(dataset)))
counts = {"steps": marks != -1, "right": marks == 1, "concepts": concepts != -1}
print(json.dumps({"scored": scored + len(dataset), **{k: int(v.sum()) for k, v in counts.items()}}))
