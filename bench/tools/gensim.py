"""gensim. Of its training only train() is timed, on amble's walks, which are ready in memory."""

import sys
from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
from gensim.models import Doc2Vec, KeyedVectors, Word2Vec
from gensim.models.doc2vec import TaggedDocument

from tools.job import Job, K


def options(job: Job) -> dict[str, Any]:
    loss = {"hs": 1, "negative": 0} if job.settings.get("loss") == "hs" else {}
    return {"vector_size": job.dimensions, "min_count": 0, "epochs": 1, "workers": job.threads, **loss}


def train(job: Job) -> None:
    with job.files["walks"].open() as file:
        walks = [list(map(sys.intern, line.split())) for line in file]
    model = Word2Vec(sg=1, window=job.window, **options(job))
    share = 1.0
    if "most_walks" in job.settings:
        # All the walks would visit each node in proportion to its degree.
        rows = map(str.split, job.files["degrees"].read_text().splitlines()[1:])
        model.build_vocab_from_freq({node: int(degree) for node, degree in rows})
        share = len(walks) / (len(model.wv) * job.num_walks)
    else:
        model.build_vocab_from_freq(Counter(chain.from_iterable(walks)))
    # The page faults of a first touch would be multiplied with the rest of the time.
    (model.syn1 if model.hs else model.syn1neg).fill(0)
    job.timed(lambda: model.train(walks, total_examples=len(walks), epochs=1), share, once=True)
    ids, vectors = model.wv.index_to_key, model.wv.vectors
    if "words" in job.settings:
        vectors = with_words(job, walks, model.wv, share)
    job.save_vectors(ids, vectors)


def with_words(job: Job, walks: list[list[str]], nodes: Any, share: float) -> Any:
    """DWLTI's second part: at each visit, the node's vector predicts so many words of its text.

    A node's visits are joined into one document in each of ten passes, which spares gensim most of its
    work in Python.
    """
    header, *rows = (line.split("\t") for line in job.files["nodes"].read_text().splitlines())
    texts = {row[0]: row[header.index("text")].split() for row in rows}
    random, passes = np.random.default_rng(1), 10
    documents = [
        TaggedDocument(
            random.choice(texts[node], visits * job.settings["words"]).tolist(), [nodes.get_index(node)]
        )
        for part in range(passes)
        for node, visits in Counter(chain.from_iterable(walks[part::passes])).items()
    ]
    model = Doc2Vec(dm=0, sample=0, **options(job))
    model.build_vocab(documents)
    model.dv.vectors[:] = nodes.vectors[: len(model.dv)]
    job.timed(lambda: model.train(documents, total_examples=len(documents), epochs=1), share, once=True)
    return model.dv.vectors


def keyed(job: Job, most: int | None = None) -> Any:
    vectors = KeyedVectors(job.dimensions)
    vectors.add_vectors(job.ids()[:most], job.vectors()[:most])
    return vectors


def write(job: Job) -> None:
    vectors = keyed(job, 10_000)
    job.timed(lambda: vectors.save_word2vec_format(job.folder / "written.emb"), len(vectors) / len(job.ids()))


def load(job: Job) -> None:
    share = min(1, 10_000 / len(job.ids()))
    job.timed(lambda: KeyedVectors.load_word2vec_format(job.files["text"], limit=10_000), share)


def similar(job: Job) -> None:
    """One query: to vectors in memory, or with the variant "cold" to gensim's own file, mapped."""
    vectors, path = keyed(job), str(job.folder / "vectors.kv")
    node = vectors.index_to_key[0]
    vectors.fill_norms()
    if job.variant == "cold":
        vectors.save(path)
        found = job.timed(lambda: KeyedVectors.load(path, mmap="r").most_similar(node, topn=K))
    else:
        found = job.timed(lambda: vectors.most_similar(node, topn=K))
    job.save_ranking((node, other) for other, _ in found)
