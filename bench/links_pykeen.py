"""Trains PyKEEN's ComplEx on one thread for so many seconds of CPU time, and scores it as links.py does.

The setting is that of Lacroix et al. (2018): inverse triples, a softmax over all nodes, Adagrad and an L3
penalty, with as many numbers for each node as amble has. Scoring is left out of the time. Needs `pykeen`.
"""

import argparse
import time
from pathlib import Path

import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import ComplEx
from pykeen.training import LCWATrainingLoop
from pykeen.triples import TriplesFactory

from common import read_table

REPORTS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", type=Path)
    parser.add_argument("seconds", type=float)
    parser.add_argument("--penalty", type=float, default=0.02)
    given = parser.parse_args()
    torch.set_num_threads(1)
    rows = [
        read_table(next(given.split.glob(f"{part}.tsv*"))).select("source", "relation", "target").to_numpy()
        for part in ("train", "valid", "test")
    ]
    train = TriplesFactory.from_labeled_triples(rows[0], create_inverse_triples=True)
    valid, test = (train.map_triples(part) for part in rows[1:])
    model = ComplEx(
        triples_factory=train,
        embedding_dim=128,
        loss="crossentropy",
        entity_initializer="xavier_normal",
        relation_initializer="xavier_normal",
        regularizer_kwargs={"weight": given.penalty, "p": 3.0, "normalize": False},
        random_seed=1,
    )
    loop = LCWATrainingLoop(
        model=model,
        triples_factory=train,
        optimizer=torch.optim.Adagrad(model.parameters(), lr=0.1),
        automatic_memory_optimization=False,
    )
    spent, epochs = 0.0, 0
    for report in range(1, REPORTS + 1):
        while spent < given.seconds * report / REPORTS:
            start = time.process_time()
            loop.train(train, epochs + 1, batch_size=256, continue_training=True, use_tqdm=False)
            spent, epochs = spent + time.process_time() - start, epochs + 1
        known = [train.mapped_triples, valid]
        result = RankBasedEvaluator().evaluate(
            model, test, batch_size=256, additional_filter_triples=known, use_tqdm=False
        )
        print(f"{spent:.0f} s, {epochs} epochs: MRR {result.get_metric('mrr'):.4f}", flush=True)


if __name__ == "__main__":
    main()
