"""What an amble.Graph holds, as its users can see it."""

import amble


def links_of(graph):
    """The steps that walks take: an undirected link is both (a, b) and (b, a)."""
    return {tuple(walk) for walk in amble.walk(graph, num_walks=200, walk_length=2) if len(walk) == 2}


def same(data, graph, **options):
    """Whether `data` gives the same nodes in the same order, and the same links, weights, types and text."""
    return amble.Graph(data, **options)._network.to_bytes() == graph._network.to_bytes()
