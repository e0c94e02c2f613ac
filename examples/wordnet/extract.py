"""Writes WordNet's concrete nouns as edges.tsv and nodes.tsv: extract.py WORDNET_FOLDER OUTPUT_FOLDER.

A node is a set of synonyms, named by its first word; later senses of a word are numbered, as in "dog.2". Its
text is its synonyms and its definition, and its label is the category under which WordNet files it.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# By the numbers of lexnames(5WN).
CATEGORIES = {"05": "animal", "06": "artifact", "08": "body", "13": "food", "20": "plant", "27": "substance"}
# WordNet also stores the inverse of each.
RELATIONS = {"@": "kind_of", "@i": "kind_of", "#m": "member_of", "#p": "part_of", "#s": "substance_of"}


class Synset(NamedTuple):
    category: str
    words: list[str]
    definition: str
    # A relation and the other end's offset.
    links: list[tuple[str, str]]


def records(path: Path) -> Iterator[str]:
    """The lines below the licence, which is indented."""
    return (line for line in path.read_text().splitlines() if not line.startswith(" "))


def read_synsets(folder: Path) -> dict[str, Synset]:
    """By offset. wndb(5WN) gives the format."""
    synsets = {}
    for line in records(folder / "data.noun"):
        head, _, gloss = line.partition(" | ")
        offset, category, _, word_count, *fields = head.split()
        if category not in CATEGORIES:
            continue
        words_end = 2 * int(word_count, 16)
        pointers = fields[words_end + 1 :]
        pairs = zip(pointers[0::4], pointers[1::4], strict=True)
        links = [(RELATIONS[symbol], target) for symbol, target in pairs if symbol in RELATIONS]
        synsets[offset] = Synset(
            CATEGORIES[category], fields[:words_end:2], gloss.split('; "')[0].strip(), links
        )
    return synsets


def name_synsets(folder: Path, synsets: dict[str, Synset]) -> dict[str, str]:
    """The index lists a word's senses from the commonest down."""
    names = {}
    for line in records(folder / "index.noun"):
        word, _, sense_count, *fields = line.split()
        kept = [offset for offset in fields[-int(sense_count) :] if offset in synsets]
        for number, offset in enumerate(kept, start=1):
            if synsets[offset].words[0].lower() == word:
                names[offset] = word if number == 1 else f"{word}.{number}"
    return names


def main(source: Path, output: Path) -> None:
    synsets = read_synsets(source)
    names = name_synsets(source, synsets)
    output.mkdir(parents=True, exist_ok=True)
    with (output / "nodes.tsv").open("w") as nodes, (output / "edges.tsv").open("w") as edges:
        print("node", "label", "text", sep="\t", file=nodes)
        print("source", "target", "relation", sep="\t", file=edges)
        for offset, synset in synsets.items():
            synonyms = ", ".join(synset.words).replace("_", " ")
            print(names[offset], synset.category, f"{synonyms}: {synset.definition}", sep="\t", file=nodes)
            for relation, target in synset.links:
                if target in synsets:
                    print(names[offset], names[target], relation, sep="\t", file=edges)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
