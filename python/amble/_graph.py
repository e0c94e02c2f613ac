from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from amble import _core
from amble._call import DECLARED, calling, with_options
from amble._containers import is_directed_view
from amble._errors import InputError
from amble._features import feature_inputs
from amble._ids import Ids, spell
from amble._indexed import Indexed
from amble._libraries import as_indexed, from_networkx, from_scipy, is_matrix
from amble._sources import ids_of, natives, sources_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from amble._options import ReadOptions

_LINK_RULES = ("directed", "symmetric", "min_weight")


class Graph:
    """A network as amble holds it. It never changes, and can be trained on many times, from any thread."""

    __module__ = "amble"
    _network: _core.Network
    _ids: Ids

    @with_options
    def __init__(
        self,
        edges: object,
        nodes: object = None,
        *,
        features: object = None,
        feature_columns: str | Sequence[str] | None = None,
        quiet: bool = True,
        **options: Unpack[ReadOptions],
    ) -> None:
        """Reads a network.

        Args:
            edges: A path; a pandas, Polars or Arrow table; a dict of columns; a NumPy array or a list with a
                row for each link; a list of paths or tables; a dict from relations to tables; a dict of
                neighbours; a SciPy sparse matrix; a NetworkX graph or its edges; or PyTorch Geometric data.
            nodes: A path or a table with the column node and any of type, text and label; a list of them; or
                a dict from types to tables.
            features: Numbers that describe the nodes: an array or a sparse matrix with rows in the order of
                `nodes` or of a graph's nodes; a table with the column node; a path; a list of them; or a dict
                from types to them. By default, the x of PyTorch Geometric data; [] leaves that out.
            feature_columns: The columns of `nodes` that are features.
            quiet: Shows no progress.
        """
        with calling("ReadOptions", options, quiet=quiet) as call:
            graph = as_graph(edges, nodes, call, options, features, feature_columns)
        self._network, self._ids = graph._network, graph._ids

    @staticmethod
    @with_options
    def from_networkx(
        graph: object,
        *,
        weight: str | None = "weight",
        relation: str | None = "relation",
        node_type: str | None = "type",
        text: str | None = "text",
        **options: Unpack[ReadOptions],
    ) -> Graph:
        """Reads a NetworkX graph whose attributes have other names. None leaves an attribute out."""
        with calling("ReadOptions", options) as call:
            return _built(from_networkx(graph, weight, relation, node_type, text), call, options)

    @staticmethod
    @with_options
    def from_scipy(
        matrix: Any,
        *,
        ids: Sequence[Hashable] | None = None,
        types: Sequence[str | None] | None = None,
        texts: Sequence[str | None] | None = None,
        **options: Unpack[ReadOptions],
    ) -> Graph:
        """Reads a sparse matrix, with an id, type or text for each row (then each column, if bipartite)."""
        indexed = from_scipy(matrix, bipartite=options.get("bipartite"))
        count = sum(indexed.counts.values())
        if ids is not None and len(ids) != count:
            raise InputError(f"there are {len(ids)} ids for {count} nodes")
        if types is None and "" not in indexed.counts:
            types = [name for name, size in indexed.counts.items() for _ in range(size)]
        indexed.nodes, indexed.types, indexed.texts = None if ids is None else list(ids), types, texts
        with calling("ReadOptions", options) as call:
            return _built(indexed, call, options, "bipartite")

    @property
    def ids(self) -> list[Any]:
        """The nodes, as the objects that were given; text for a file."""
        return self._ids.shown

    @property
    def summary(self) -> dict[str, Any]:
        """What amble understood, as `amble info --json` prints it."""
        return self._network.summary()

    def __len__(self) -> int:
        return len(self._network)

    def __str__(self) -> str:
        return self._network.describe().rstrip()

    def __repr__(self) -> str:
        return f"<amble.Graph of {len(self):,} nodes>"

    def __deepcopy__(self, memo: object) -> Graph:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._network.to_bytes(), self._ids.kinds, self._ids.given)


def wrap_graph(network: _core.Network, ids: Ids) -> Graph:
    graph = Graph.__new__(Graph)
    graph._network, graph._ids = network, ids
    return graph


def _unpickle(content: bytes, kinds: list[int], given: list[Any] | None) -> Graph:
    network = _core.Network.from_bytes(content)
    return wrap_graph(network, Ids(network, kinds, given))


def _refuse_reading(options: Mapping[str, object], what: str, allowed: Sequence[str] = ()) -> None:
    for option in DECLARED["ReadOptions"]:
        if options.get(option.name) is not None and option.name not in ("threads", *allowed):
            raise InputError(f"{option.name} does not apply to {what}")


def _built(indexed: Indexed, call: _core.Call, options: Mapping[str, object], *more_allowed: str) -> Graph:
    _refuse_reading(options, "a graph or a matrix", [*_LINK_RULES, "text_model", *more_allowed])
    network, ids = indexed.build(call, options)
    if options.get("text_model") is not None:
        texts = [] if indexed.texts is None else [spell(text)[0] for text in indexed.texts]
        inputs = _core.FeatureInputs([])
        inputs.add_matrix(_core.text_features(call, texts), "")
        network = _core.with_features(call, network, inputs)
    return wrap_graph(network, ids)


def _with_features(
    graph: Graph, features: object, columns: str | Sequence[str] | None, call: _core.Call
) -> Graph:
    inputs = feature_inputs(features, columns, ids=graph._ids)
    return wrap_graph(_core.with_features(call, graph._network, inputs), graph._ids) if inputs else graph


def as_graph(
    edges: object,
    nodes: object,
    call: _core.Call,
    options: Mapping[str, Any],
    features: object = None,
    feature_columns: str | Sequence[str] | None = None,
) -> Graph:
    """The Graph of whatever a function takes as its network."""
    if isinstance(edges, Graph):
        if nodes is not None:
            raise InputError("nodes does not apply to a Graph, which is already read. Give it to Graph().")
        _refuse_reading(options, "a Graph, which is already read. Give it to Graph().")
        return _with_features(edges, features, feature_columns, call)
    indexed = as_indexed(edges, options)
    if indexed is not None:
        if nodes is not None:
            raise InputError(
                "nodes goes with a table of edges. Give a graph's nodes the attributes type and text, "
                "or use Graph.from_scipy(matrix, ids=..., types=..., texts=...)."
            )
        graph = _built(indexed, call, options, *(["bipartite"] if is_matrix(edges) else []))
        return _with_features(
            graph, indexed.features if features is None else features, feature_columns, call
        )
    if edges is None:
        raise TypeError("the edges are missing. Give a path, a table or a graph.")
    if is_directed_view(edges):
        call.assume("directed", True)
    links = sources_of(edges, "edge", threads=int(options.get("threads") or 0))
    listed = sources_of(nodes, "node")
    inputs = feature_inputs(features, feature_columns, nodes)
    inputs.add_text_model(call)
    network = _core.read_graph(call, natives(links), natives(listed), inputs)
    return wrap_graph(network, ids_of(network, links, listed))
