import networkx as nx

from tools.job import Job


def read(job: Job) -> None:
    graph = nx.read_edgelist(job.files["plain"])
    job.timed(lambda: nx.to_scipy_sparse_array(graph))
