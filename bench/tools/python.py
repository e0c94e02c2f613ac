"""amble's Python package. A model or a table that is given in memory is made before the clock starts."""

import statistics
from typing import Any

import amble
from tools.job import Job, K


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
    own = ("form", "format", "one", "array", "align")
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
    more: dict[str, Any] = {"align": job.files["model"]} if job.settings.get("align") else {}
    if "features" in job.files:
        more |= {"nodes": job.files["nodes"], "features": job.files["features"]}
    model = job.timed(lambda: amble.train(edges, quiet=True, **more, **options(job)))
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


def ask(job: Job, many: Any, model: amble.Model) -> None:
    nodes = model.ids[:1] if job.settings.get("one") else None
    for _ in range(5 if nodes else 0):  # Single queries come in a loop.
        many(nodes, **options(job))
    found = job.timed(lambda: many(nodes, **options(job)))
    job.save_ranking((node, answer[0]) for node, answers in found.items() for answer in answers)


def similar(job: Job) -> None:
    model = amble.load(job.files["model"])
    ask(job, model.similar_many, model)


def predict(job: Job) -> None:
    model = amble.load(job.files["model"])
    ask(job, model.predict_many, model)


def update(job: Job) -> None:
    model = amble.load(job.files["model"])
    grown = job.timed(lambda: model.update(job.files["new"], quiet=True, threads=job.threads))
    job.save_vectors(grown.ids, grown.vectors)


def learn_links(job: Job) -> None:
    model = job.timed(lambda: amble.train(job.files["train"], task="links", quiet=True, **options(job)))
    model.save(job.folder / "links.amble")


def loaded(job: Job, name: str = "model") -> amble.Model:
    """For the tasks whose peers go from file to file, and so load within their time."""
    return amble.load(job.files[name], threads=job.threads)


def label(job: Job) -> None:
    rows = job.timed(lambda: loaded(job).classify(job.files["known"], quiet=True, **options(job)))
    job.save_column("labels.tsv", (row[0] for row in rows), (row[1] for row in rows))


def group(job: Job) -> None:
    groups = job.timed(lambda: loaded(job).cluster(quiet=True, **options(job)))
    job.save_column("groups.tsv", groups, groups.values())


def score(job: Job) -> None:
    job.timed(lambda: loaded(job).save_scores(job.folder / "scores.tsv", job.files["pairs"], **options(job)))


def rank(job: Job) -> None:
    result = job.timed(lambda: amble.eval.rank(loaded(job), job.files["test"], k=K, **options(job)))
    job.result["quality"] = result["scores"][0]["recall"]


def basket(job: Job) -> None:
    model = loaded(job)
    nodes = model.ids[:K]
    job.timed(lambda: model.predict(basket=nodes, **options(job)))


def remove(job: Job) -> None:
    def work() -> None:
        left = loaded(job).update(remove=job.files["gone"], quiet=True, **options(job))
        left.save(job.folder / "left.amble", threads=job.threads)

    job.timed(work)


def drift(job: Job) -> None:
    job.timed(lambda: amble.drift(loaded(job), loaded(job, "later"), **options(job)))
