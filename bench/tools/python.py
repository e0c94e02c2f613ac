"""amble's Python package. A model or a table that is given in memory is made before the clock starts."""

import statistics
from typing import Any

import amble
from tools.job import Job


def source(job: Job) -> Any:
    """The network in the form that the settings name."""
    form = job.settings.get("form", "file")
    if form == "file":
        return job.files["edges"]
    if form == "graph":
        return amble.Graph(job.files["edges"])
    if form == "networkx":
        import networkx as nx

        return nx.read_edgelist(job.files["plain"])
    from tools import polars

    if form == "scipy":
        return polars.read_graph(job)[1]
    table = polars.read_links(job)
    table.columns = ["source", "target", "weight"][: table.width]
    return table.to_pandas() if form == "pandas" else table


def options(job: Job) -> dict[str, Any]:
    own = ("form", "format", "one", "array")
    return {name: value for name, value in job.settings.items() if name not in own} | {"threads": job.threads}


def read(job: Job) -> None:
    edges = source(job)
    job.timed(lambda: amble.Graph(edges, **options(job)))


def walk(job: Job) -> None:
    graph = source(job)
    make: Any = amble.walk_array if job.settings.get("array") else amble.walk
    job.timed(lambda: make(graph, **options(job)))


def train(job: Job) -> None:
    edges = source(job)
    model = job.timed(lambda: amble.train(edges, quiet=True, **options(job)))
    job.save_vectors(model.ids, model.vectors)


def write(job: Job) -> None:
    model = amble.load(job.files["model"])
    job.timed(lambda: model.save(job.folder / f"written{job.settings['format']}", threads=job.threads))


def load(job: Job) -> None:
    job.timed(lambda: amble.load(job.files["text"], threads=job.threads))


def classify(job: Job) -> None:
    model = amble.load(job.files["model"])
    result = job.timed(
        lambda: amble.eval.classify(model, job.files["labels"], quiet=True, threads=job.threads)
    )
    job.result["quality"] = statistics.fmean(row["micro_f1"] for row in result["scores"])


def cluster(job: Job) -> None:
    model = amble.load(job.files["model"])
    result = job.timed(
        lambda: amble.eval.cluster(model, job.files["labels"], quiet=True, threads=job.threads)
    )
    job.result["quality"] = result["nmi"]


def link(job: Job) -> None:
    model = amble.load(job.files["model"])
    pairs = job.files["test"], job.files["test_neg"]
    result = job.timed(
        lambda: amble.eval.link(model, *pairs, predictor=False, quiet=True, threads=job.threads)
    )
    job.result["quality"] = statistics.fmean(row["auc"] for row in result["scores"])


def rank(job: Job, many: Any, model: amble.Model) -> None:
    nodes = model.ids[:1] if job.settings.get("one") else None
    for _ in range(5 if nodes else 0):  # Single queries come in a loop.
        many(nodes, **options(job))
    found = job.timed(lambda: many(nodes, **options(job)))
    job.save_ranking((node, answer[0]) for node, answers in found.items() for answer in answers)


def similar(job: Job) -> None:
    model = amble.load(job.files["model"])
    rank(job, model.similar_many, model)


def predict(job: Job) -> None:
    model = amble.load(job.files["model"])
    rank(job, model.predict_many, model)


def update(job: Job) -> None:
    model = amble.load(job.files["model"])
    grown = job.timed(lambda: model.update(job.files["new"], quiet=True, threads=job.threads))
    job.save_vectors(grown.ids, grown.vectors)
