"""fit_bkt.py LOG: time pyBKT's fit on ktlab's training folds, as JSON Lines.

It is fitted from one random start, its fastest, and from its default five. A response counts for
each of its concepts, and their predictions are averaged. Only `fit` is timed.
"""

import json
import sys
import time
from importlib.util import find_spec

import pandas as pd
from pyBKT.models import Model
from sklearn.metrics import roc_auc_score

from data import TEST, TRAIN, read_log


def main(path: str) -> None:
    log, bank = read_log(path, TRAIN + TEST)
    skills = [[f"c{concept}" for concept in own] for own in bank.concepts_of]
    rows = pd.DataFrame(
        {
            "order_id": log.index,
            "user_id": pd.factorize(log.student)[0],
            "skill_name": [skills[question] for question in log.question],
            "correct": log.correct,
            "fold": log.fold,
        }
    ).explode("skill_name", ignore_index=True)
    scored = log[log.fold.isin(TEST) & log.student.duplicated()]
    build = "C++" if find_spec("pyBKT.fit.E_step") else "pure Python"
    for starts in 1, 5:
        model, training = Model(seed=1, num_fits=starts), rows[rows.fold.isin(TRAIN)].copy()
        start = time.perf_counter()
        model.fit(data=training)
        seconds = time.perf_counter() - start
        predicted = model.predict(data=rows[rows.fold.isin(TEST)].copy())
        chances = predicted.groupby("order_id").correct_predictions.mean()
        auc = roc_auc_score(scored.correct, chances[scored.index].fillna(0.5))
        peer = f"pyBKT, {build}, num_fits={starts}"
        print(json.dumps({"peer": peer, "seconds": seconds, "auc": auc}))


if __name__ == "__main__":
    main(*sys.argv[1:])
