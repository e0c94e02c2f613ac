"""scikit-learn: a randomised SVD as a spectral method, and amble's protocols of evaluation."""

import warnings
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, normalized_mutual_info_score, roc_auc_score
from sklearn.model_selection import ShuffleSplit, StratifiedKFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from sklearn.svm import LinearSVC
from sklearn.utils.extmath import randomized_svd

from common import read_table, write_table
from tools.job import Job
from tools.numpy import turned_towards
from tools.polars import read_graph


def content(job: Job, ids: Any) -> Any:
    """A row for each id."""
    table = read_table(job.files["nodes"]).with_row_index()
    nodes = pl.DataFrame({"node": ids}).cast(pl.String).join(table, "node", "left", maintain_order="left")
    if "features" not in job.files:
        return TfidfVectorizer(dtype=np.float32).fit_transform(nodes["text"].fill_null(""))
    path = job.files["features"]
    rows = sp.load_npz(path).tocsr() if path.suffix == ".npz" else np.load(path)
    return rows[nodes["index"].to_numpy()].astype(np.float32)


def train(job: Job) -> None:
    """The leading singular vectors of the lazy walk, TF-IDF rows or features, after two steps of the walk."""

    def work() -> Any:
        ids, matrix = read_graph(job)
        matrix = matrix + matrix.T if job.directed else matrix
        scale = sp.diags_array(matrix.sum(axis=1).clip(1e-9) ** -0.5)
        lazy = (scale @ matrix @ scale + sp.eye_array(len(ids), dtype=np.float32)).tocsr()
        if job.variant in ("text SVD", "feature SVD"):
            left, values, _ = randomized_svd(content(job, ids), job.dimensions, n_iter=2, random_state=1)
            return ids, lazy @ (lazy @ (left * values))
        left = randomized_svd(lazy, job.dimensions, n_iter=job.settings["steps"], random_state=1)[0]
        vectors = lazy @ (lazy @ left)
        return ids, turned_towards(job, ids, vectors)[1] if job.settings.get("align") else vectors

    job.save_vectors(*job.timed(work))


def labelled(job: Job) -> tuple[Any, Any]:
    """The labelled nodes' vectors, and a column of marks for each label."""
    table = read_table(job.files["labels"]).drop_nulls("label")
    rows = {node: row for row, node in enumerate(job.ids())}
    marks = MultiLabelBinarizer().fit_transform(table["label"].str.split(",").to_list())
    return job.vectors()[[rows[node] for node in table["node"]]], marks


def micro_f1(units: Any, marks: Any, seen: Any, unseen: Any) -> float:
    counts = marks.sum(axis=1)
    if counts.max() == 1:
        labels = marks.argmax(axis=1)
        return float(LinearSVC().fit(units[seen], labels[seen]).score(units[unseen], labels[unseen]))
    model = OneVsRestClassifier(LogisticRegression(C=10, solver="liblinear"))
    chances = model.fit(units[seen], marks[seen]).predict_proba(units[unseen])
    bars = np.take_along_axis(np.sort(chances), -counts[unseen, None], axis=1)
    return float(f1_score(marks[unseen], chances >= bars, average="micro"))


def classify(job: Job) -> None:
    warnings.filterwarnings("ignore", message="Label not")
    rows, marks = labelled(job)

    def work() -> list[float]:
        units = normalize(rows)
        divisions = (ShuffleSplit(3, train_size=share, random_state=1).split(units) for share in (0.1, 0.5))
        return [micro_f1(units, marks, *split) for splits in divisions for split in splits]

    job.result["quality"] = float(np.mean(job.timed(work)))


def score_clusterings(job: Job, clusters_of: Any) -> None:
    """Five repeats, of which a large network gets one."""
    rows, marks = labelled(job)
    repeats = 5 if len(rows) < 10_000 else 1

    def work() -> list[float]:
        runs = (clusters_of(rows, marks.shape[1], seed) for seed in range(repeats))
        return [normalized_mutual_info_score(marks.argmax(axis=1), clusters) for clusters in runs]

    job.result["quality"] = float(np.mean(job.timed(work, repeats / 5)))


def cluster(job: Job) -> None:
    score_clusterings(job, lambda rows, k, seed: KMeans(k, n_init=10, random_state=seed).fit(rows).labels_)


def link(job: Job) -> None:
    ids, vectors = job.ids(), job.vectors()

    def work() -> list[float]:
        parts = [read_table(job.files[name]) for name in ("test", "test_neg")]
        truth = np.repeat([1, 0], [len(part) for part in parts])
        pairs = pl.concat(
            part.select(pl.col("source", "target").cast(pl.Enum(ids)).to_physical()) for part in parts
        )
        sources, targets = pairs.to_numpy().T
        units = normalize(vectors)
        products = units[sources] * units[targets]
        folds = StratifiedKFold(5, shuffle=True, random_state=1)
        learnt = cross_val_predict(
            LogisticRegression(C=10), products, truth, cv=folds, method="decision_function"
        )
        scorers = [products.sum(axis=1), np.einsum("ij,ij->i", vectors[sources], vectors[targets]), learnt]
        for scores in scorers:
            average_precision_score(truth, scores)
        return [roc_auc_score(truth, scores) for scores in scorers]

    job.result["quality"] = float(np.mean(job.timed(work)))


def label(job: Job) -> None:
    """From file to file."""

    def work() -> None:
        ids, units, known = (
            pl.Series("node", job.ids()),
            normalize(job.vectors()),
            read_table(job.files["known"]),
        )
        rows = known["node"].cast(pl.Enum(ids)).to_physical().to_numpy()
        model = LogisticRegression(C=10).fit(units[rows], known["label"].to_numpy())
        chances = model.predict_proba(units)
        labels = model.classes_[chances.argmax(axis=1)].tolist()
        found = pl.DataFrame({"node": ids, "label": labels, "confidence": chances.max(axis=1)})
        write_table(found.join(known, "node", "anti"), job.folder / "labels.tsv")

    job.timed(work)


def group(job: Job) -> None:
    """From file to file."""
    means = KMeans(job.settings["k"], random_state=1)
    job.timed(
        lambda: job.save_column("groups.tsv", job.ids(), means.fit_predict(normalize(job.vectors())).tolist())
    )
