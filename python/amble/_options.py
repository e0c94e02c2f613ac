"""The keyword arguments of each function, for editors. Written by python/tools/write_options.py."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypedDict


class HasVectors(Protocol):
    """An amble.Model."""

    @property
    def vectors(self) -> Any: ...


class FileOptions(TypedDict, total=False):
    threads: int | None
    """Threads to use; 0 means every core that the process may use. Default: 0."""


class ClusterNodesOptions(FileOptions, total=False):
    type: str | None
    """Cluster only nodes of this type."""
    seed: int | None
    """The same seed gives the same result. Default: 1."""


class ExportOptions(FileOptions, total=False):
    side: Literal["target", "query"] | None
    """target: the model's own vectors; query: those whose dot products with them rank a node's links. One of
    target, query. Default: 'target'."""
    relation: str | None
    """The relation that the queries ask for; R^-1 asks R from its far end."""
    types: bool | None
    """Add a column with each node's type to a .csv, .tsv or .parquet file. Default: False."""


class SimilarOptions(FileOptions, total=False):
    type: str | None
    """List only nodes of this type."""
    exact: bool | None
    """Whether to scan every node; by default thousands of queries to a large model use an index."""


class PredictOptions(FileOptions, total=False):
    relation: str | None
    """List only links of this relation, from either of its ends."""
    type: str | None
    """List only links to nodes of this type."""
    incoming: bool | None
    """List links that lead to the node, in a directed network. Default: False."""
    known: bool | None
    """Also offer links that are there already, as for repeat purchases. Default: False."""
    explain: bool | None
    """Name the node's links that speak most for each new one. Default: False."""
    exact: bool | None
    """Whether to scan every vector for candidates; by default a large model uses an index, or its links."""
    encoding: str | None
    """The encoding of files without a byte order mark, such as gbk or windows-1252; by default UTF-8."""


class ClassifyNodesOptions(FileOptions, total=False):
    type: str | None
    """Label only nodes of this type; by default, each type with a labelled node."""
    skip_missing: bool | None
    """Leave out labelled nodes that have no vector, which are otherwise an error. Default: False."""
    seed: int | None
    """The same seed gives the same result. Default: 1."""
    bipartite: bool | None
    """Whether each end has its own ids, so that user 1 is not item 1; each header names its two types."""
    delimiter: str | None
    """What separates cells: one character, ::, tab, comma, semicolon, or space for runs of blanks."""
    node_header: bool | None
    """Whether the node table's first row names its columns."""
    node_columns: str | Sequence[str] | None
    """The node table's columns in order, as node,type,-,text, or some of them, as label=NAME."""
    comments: bool | None
    """Whether rows that start with # or % are comments."""
    encoding: str | None
    """The encoding of files without a byte order mark, such as gbk or windows-1252; by default UTF-8."""
    format: Literal["auto", "table", "adjlist", "sif", "nt", "cites", "matrix", "mtx", "graphml"] | None
    """The edge file's format; by default its first line or its extension decides. One of auto, table,
    adjlist, sif, nt, cites, matrix, mtx, graphml."""


class ReportOptions(FileOptions, total=False):
    title: str | None
    """The page's heading; by default a file's name."""
    points: int | None
    """The most nodes on the map; a larger model is sampled. Default: 50000."""
    clusters: int | None
    """How many clusters the map can be coloured by; by default, those of amble cluster."""
    seed: int | None
    """Decides the sample, the layout and the clusters. Default: 1."""
    bipartite: bool | None
    """Whether each end has its own ids, so that user 1 is not item 1; each header names its two types."""
    delimiter: str | None
    """What separates cells: one character, ::, tab, comma, semicolon, or space for runs of blanks."""
    node_header: bool | None
    """Whether the node table's first row names its columns."""
    node_columns: str | Sequence[str] | None
    """The node table's columns in order, as node,type,-,text, or some of them, as label=NAME."""
    comments: bool | None
    """Whether rows that start with # or % are comments."""
    encoding: str | None
    """The encoding of files without a byte order mark, such as gbk or windows-1252; by default UTF-8."""
    format: Literal["auto", "table", "adjlist", "sif", "nt", "cites", "matrix", "mtx", "graphml"] | None
    """The edge file's format; by default its first line or its extension decides. One of auto, table,
    adjlist, sif, nt, cites, matrix, mtx, graphml."""


class ScoreOptions(FileOptions, total=False):
    directed: bool | None
    """Whether links run only from source to target; by default only if the file says so."""
    bipartite: bool | None
    """Whether each end has its own ids, so that user 1 is not item 1; each header names its two types."""
    symmetric: str | Sequence[str] | None
    """A relation that is its own inverse; may be repeated."""
    min_weight: float | None
    """Drop rows that weigh less, and keep their nodes."""
    header: bool | None
    """Whether the edge table's first row names its columns."""
    delimiter: str | None
    """What separates cells: one character, ::, tab, comma, semicolon, or space for runs of blanks."""
    columns: str | Sequence[str] | None
    """The edge table's columns in order, as source,target,-,relation, or some of them, as weight=NAME."""
    comments: bool | None
    """Whether rows that start with # or % are comments."""
    decimal: Literal["point", "comma"] | None
    """The decimal mark of weights and features. One of point, comma."""
    encoding: str | None
    """The encoding of files without a byte order mark, such as gbk or windows-1252; by default UTF-8."""
    format: Literal["auto", "table", "adjlist", "sif", "nt", "cites", "matrix", "mtx", "graphml"] | None
    """The edge file's format; by default its first line or its extension decides. One of auto, table,
    adjlist, sif, nt, cites, matrix, mtx, graphml."""


class ClassifyOptions(FileOptions, total=False):
    train: float | Sequence[float] | None
    """Shares of the labelled nodes to train on, as 0.1,0.5. Default: [0.1, 0.5]."""
    classifier: Literal["auto", "svm", "logistic"] | None
    """A linear SVM or logistic regression; auto takes the latter where a node has several labels. One of
    auto, svm, logistic. Default: 'auto'."""
    repeats: int | None
    """Random divisions of the nodes for each share. Default: 3."""
    skip_missing: bool | None
    """Leave out labelled nodes that have no vector, which are otherwise an error. Default: False."""
    seed: int | None
    """The same seed gives the same result. Default: 1."""
    bipartite: bool | None
    """Whether each end has its own ids, so that user 1 is not item 1; each header names its two types."""
    delimiter: str | None
    """What separates cells: one character, ::, tab, comma, semicolon, or space for runs of blanks."""
    node_header: bool | None
    """Whether the node table's first row names its columns."""
    node_columns: str | Sequence[str] | None
    """The node table's columns in order, as node,type,-,text, or some of them, as label=NAME."""
    comments: bool | None
    """Whether rows that start with # or % are comments."""
    encoding: str | None
    """The encoding of files without a byte order mark, such as gbk or windows-1252; by default UTF-8."""
    format: Literal["auto", "table", "adjlist", "sif", "nt", "cites", "matrix", "mtx", "graphml"] | None
    """The edge file's format; by default its first line or its extension decides. One of auto, table,
    adjlist, sif, nt, cites, matrix, mtx, graphml."""


class ClusterOptions(FileOptions, total=False):
    clusters: int | None
    """How many clusters to find; by default, one for each label."""
    restarts: int | None
    """Runs of k-means in a repeat, of which the tightest counts. Default: 10."""
    repeats: int | None
    """Clusterings to score. Default: 5."""
    skip_missing: bool | None
    """Leave out labelled nodes that have no vector, which are otherwise an error. Default: False."""
    seed: int | None
    """The same seed gives the same result. Default: 1."""
    bipartite: bool | None
    """Whether each end has its own ids, so that user 1 is not item 1; each header names its two types."""
    delimiter: str | None
    """What separates cells: one character, ::, tab, comma, semicolon, or space for runs of blanks."""
    node_header: bool | None
    """Whether the node table's first row names its columns."""
    node_columns: str | Sequence[str] | None
    """The node table's columns in order, as node,type,-,text, or some of them, as label=NAME."""
    comments: bool | None
    """Whether rows that start with # or % are comments."""
    encoding: str | None
    """The encoding of files without a byte order mark, such as gbk or windows-1252; by default UTF-8."""
    format: Literal["auto", "table", "adjlist", "sif", "nt", "cites", "matrix", "mtx", "graphml"] | None
    """The edge file's format; by default its first line or its extension decides. One of auto, table,
    adjlist, sif, nt, cites, matrix, mtx, graphml."""


class RankOptions(ScoreOptions, total=False):
    unseen: Literal["zero", "skip"] | None
    """A test link with an end that training never saw counts as not found (zero), or is left out (skip). One
    of zero, skip. Default: 'zero'."""


class LinkOptions(ScoreOptions, total=False):
    unseen: Literal["skip", "zero"] | None
    """A pair with an end that training never saw is left out (skip), or scores 0 (zero). One of skip, zero.
    Default: 'skip'."""
    predictor: bool | None
    """Whether to score by the link predictor too, in a model that has its links. Default: True."""
    seed: int | None
    """The same seed gives the same result. Default: 1."""


class ReadOptions(ScoreOptions, total=False):
    half_life: str | None
    """Recent rows weigh more: the age at which a row weighs half, as 30d, 12h or 1y, or a number in the time
    column's unit."""
    node_header: bool | None
    """Whether the node table's first row names its columns."""
    node_columns: str | Sequence[str] | None
    """The node table's columns in order, as node,type,-,text, or some of them, as label=NAME."""
    text_model: str | PathLike[str] | None
    """A sentence model, on Hugging Face or in a folder, that makes features of the texts."""


class UpdateOptions(ReadOptions, total=False):
    refine: bool | None
    """Let the old nodes whose links, text or features change move, within the same space. Default: False."""


class CompareOptions(ReadOptions, total=False):
    methods: str | Sequence[str] | None
    """The methods to run, separated by commas; by default, all that suit the network."""
    test_share: float | None
    """The share of the linked pairs to hold out. Default: 0.2."""
    dimensions: int | None
    """Numbers in each vector; by default, each method's own."""
    seed: int | None
    """The same seed gives the same scores. Default: 1."""


class SplitOptions(ReadOptions, total=False):
    test_share: float | None
    """The share of the linked pairs to hold out. Default: 0.2."""
    relation: str | None
    """Hold out only pairs that this relation links."""
    time: str | None
    """A column of times, by name or number: hold out the latest pairs."""
    seed: int | None
    """The same seed gives the same result. Default: 1."""


class WalkOptions(ScoreOptions, total=False):
    method: Literal["auto", "deepwalk", "node2vec", "line", "metapath2vec", "dwlti", "graphgan", "hegan", "rhgan", "spectral"] | None
    """The method; auto suits its steps to the network, and says which. One of auto, deepwalk, node2vec, line,
    metapath2vec, dwlti, graphgan, hegan, rhgan, spectral."""
    preset: Literal["tuned", "paper"] | None
    """tuned: the best settings that we know; paper: the method as published. One of tuned, paper."""
    num_walks: int | None
    """Walks that start at each node."""
    walk_length: int | None
    """Nodes in a walk."""
    walk_by: Literal["link", "relation"] | None
    """link: a step follows one of the node's links; relation: it first picks one of its relations. One of
    link, relation."""
    p: float | None
    """node2vec's return parameter: a step back weighs 1/p."""
    q: float | None
    """node2vec's in-out parameter: a step away weighs 1/q."""
    metapath: str | Sequence[str] | Sequence[Sequence[str]] | None
    """Node types or relations for walks to follow, as user,item,user; may be repeated."""
    seed: int | None
    """The same seed gives the same vectors."""
    half_life: str | None
    """Recent rows weigh more: the age at which a row weighs half, as 30d, 12h or 1y, or a number in the time
    column's unit."""
    node_header: bool | None
    """Whether the node table's first row names its columns."""
    node_columns: str | Sequence[str] | None
    """The node table's columns in order, as node,type,-,text, or some of them, as label=NAME."""


class TrainOptions(WalkOptions, total=False):
    dimensions: int | None
    """Numbers in each vector."""
    window: int | None
    """How many steps apart two nodes of a walk still count as context."""
    loss: Literal["ns", "hs"] | None
    """ns: negative sampling; hs: hierarchical softmax. One of ns, hs."""
    negatives: int | None
    """Negative samples for each positive one."""
    learning_rate: float | None
    """The step size at the start; in an adversarial method, the discriminator's."""
    epochs: int | None
    """Passes over the walks or the links, or rounds of adversarial training."""
    order: Literal["1", "2", "both", 1, 2] | None
    """LINE's order of proximity. One of 1, 2, both."""
    edge_samples: int | None
    """Links that LINE draws in each epoch."""
    typed_negatives: bool | None
    """Draw negatives from the context's own type: metapath2vec++."""
    words: int | None
    """Words drawn from a node's text at each visit."""
    text_window: int | None
    """How many steps along a walk a node's words still count for other nodes."""
    text_weight: float | None
    """What each drawn word weighs, where the next node of a walk weighs 1."""
    path_length: int | None
    """Steps in one of RHGAN's relation paths."""
    path_target: Literal["first", "each"] | None
    """first: a whole path is to predict its first step's node; each: every beginning of it, its own end. One
    of first, each."""
    d_passes: int | None
    """The discriminator's passes in each epoch."""
    g_passes: int | None
    """The generator's passes in each epoch."""
    samples: int | None
    """Paths drawn from each node in an adversarial pass."""
    g_learning_rate: float | None
    """The generator's step size."""
    g_layers: int | None
    """Layers of the generator's perceptron."""
    sampler: Literal["local", "tree"] | None
    """GraphGAN's sampler. local: within two steps; tree: as published, with memory square in the nodes. One
    of local, tree."""
    table: Literal["discriminator", "generator"] | None
    """Whose vectors an adversarial method returns. One of discriminator, generator."""
    smooth: int | None
    """Steps over which each vector is blended with its neighbours'; 0 turns it off."""
    precision: Literal["full", "half"] | None
    """half: train with 16 bits a number, in half the memory; the vectors are still float32. One of full,
    half."""
    task: Literal["similarity", "links", "roles"] | None
    """similarity: near in the network or in content; links: dot products rank likely links, which may take
    minutes; roles: hubs near hubs and brokers near brokers, wherever they are. One of similarity, links,
    roles."""
    init: str | PathLike[str] | HasVectors | tuple[Any, Any] | None
    """A file of vectors to start from."""
    align: str | PathLike[str] | HasVectors | tuple[Any, Any] | None
    """An earlier model, or vectors from any tool, whose space the new vectors are to share."""
    checkpoint: str | PathLike[str] | None
    """A file in which to save progress, at intervals and on interruption."""
    checkpoint_every: float | None
    """Seconds between checkpoints. Default: 300.0."""
    resume: bool | None
    """Continue from the checkpoint, to the same vectors as an unbroken run. Default: False."""
    text_model: str | PathLike[str] | None
    """A sentence model, on Hugging Face or in a folder, that makes features of the texts."""
