"""Writes a guide's made-up tables into the current folder: make_data.py shop|papers|films|catalogue|club.

Each has hidden groups (tastes, fields, genres and so on), which most links and many words keep to.
"""

import csv
import random
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

chance = random.Random(1)

FIELDS = {
    "astronomy": "star galaxy orbit telescope planet comet nebula redshift",
    "genetics": "gene allele genome mutation chromosome protein heredity sequencing",
    "geology": "rock fault magma sediment erosion mineral basalt earthquake",
    "linguistics": "syntax vowel grammar dialect phoneme verb lexicon corpus",
}
COMMON_WORDS = "study model result method evidence analysis new data theory survey effect measure"


def write(name: str, header: str, rows: Iterable[Sequence[object]]) -> None:
    with Path(name).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


def pick(groups: dict[str, list[str]], own: str, count: int, loyalty: float = 0.85) -> list[str]:
    """Up to `count` members, mostly of the group `own`. A group's early members are the popular ones."""
    sources = [
        groups[own if chance.random() < loyalty else chance.choice(list(groups))] for _ in range(count)
    ]
    return sorted({members[int(len(members) * chance.random() ** 1.5)] for members in sources})


def shop() -> None:
    tastes = ["blues", "folk", "jazz", "metal", "opera", "soul"]
    records = {taste: [f"{taste}-{number}" for number in range(1, 41)] for taste in tastes}

    def purchases(users: range) -> list[tuple[int, str]]:
        return [(user, item) for user in users for item in pick(records, tastes[user % len(tastes)], 12)]

    write("purchases.csv", "user item", purchases(range(1, 601)))
    write("today.csv", "user item", purchases(range(601, 611)))


def papers() -> None:
    names = list(FIELDS)
    fields = {f"p{number}": names[number % len(names)] for number in range(1, 801)}
    members = {name: [paper for paper in fields if fields[paper] == name] for name in names}
    vocabulary = {name: words.split() for name, words in FIELDS.items()}

    def title(field: str) -> str:
        return " ".join(pick(vocabulary, field, 4, 0.7) + chance.sample(COMMON_WORDS.split(), 3))

    cited = {paper: pick(members, field, 3, 0.75) for paper, field in fields.items()}
    write("citations.csv", "source target", [(a, b) for a in cited for b in cited[a] if a != b])
    rows = [
        (paper, title(field) if chance.random() < 0.6 else "", field if chance.random() < 0.2 else "")
        for paper, field in fields.items()
    ]
    write("papers.csv", "node text label", rows)
    write("answers.csv", "node label", fields.items())


def films() -> None:
    genres = ["comedy", "horror", "musical", "western"]
    counts = {"film": 60, "actor": 50, "director": 8}
    made = {
        kind: {
            genre: [f"{kind}-{index * count + n + 1}" for n in range(count)]
            for index, genre in enumerate(genres)
        }
        for kind, count in counts.items()
    }
    credits = [
        (person, film, relation)
        for genre in genres
        for film in made["film"][genre]
        for kind, count, relation in (("actor", 6, "acted_in"), ("director", 1, "directed"))
        for person in pick(made[kind], genre, count)
    ]
    write("credits.csv", "source target relation", credits)
    linked = {node for link in credits for node in link}
    rows = [
        (node, kind, genre if kind == "film" else "")
        for kind in made
        for genre in genres
        for node in made[kind][genre]
        if node in linked
    ]
    write("nodes.csv", "node type label", rows)


def catalogue() -> None:
    # A usual price, weight and material.
    usual = {
        "garden": (30, 4000, "wood"),
        "kitchen": (25, 900, "steel"),
        "office": (6, 150, "paper"),
        "toys": (15, 400, "plastic"),
    }
    names, materials = list(usual), [material for _, _, material in usual.values()]
    departments = {f"a{number}": names[number % len(names)] for number in range(1, 1201)}
    members = {name: [product for product in departments if departments[product] == name] for name in names}
    partners = {product: pick(members, name, 4, 0.65) for product, name in departments.items()}
    write("together.csv", "source target", [(a, b) for a in partners for b in partners[a] if a != b])

    def row(product: str, name: str) -> tuple[object, ...]:
        price, grams, material = usual[name]
        return (
            product,
            f"Article {product[1:]}",
            round(price * chance.lognormvariate(0, 0.6), 2) if chance.random() < 0.9 else "",
            round(grams * chance.lognormvariate(0, 0.8)),
            material if chance.random() < 0.5 else chance.choice(materials),
            name if chance.random() < 0.1 else "",
        )

    write(
        "products.csv", "node title price grams material label", [row(*item) for item in departments.items()]
    )
    write("answers.csv", "node label", departments.items())


def club() -> None:
    names = ["chess", "choir", "garden", "rowing", "theatre"]
    circles = {f"m{number}": names[number % len(names)] for number in range(1, 1501)}
    members = {name: [member for member in circles if circles[member] == name] for name in names}

    def friendships(people: Iterable[str]) -> list[tuple[str, str]]:
        return [(a, b) for a in people for b in pick(members, circles[a], 6) if a != b]

    old = friendships(circles)
    write("friends.csv", "source target", old)
    write("circles.csv", "node label", circles.items())
    *movers, leaver = chance.sample(sorted(circles), 21)
    joiners = [f"m{number}" for number in range(1501, 1561)]
    for member in movers + joiners:
        circles[member] = chance.choice([name for name in names if name != circles.get(member)])
    today = friendships(movers + joiners)
    ended = [link for link in old if set(link) & set(movers)]
    write("today.csv", "source target", today)
    write("ended.csv", "source target", ended)
    Path("leavers.txt").write_text(leaver + "\n")
    write(
        "everyone.csv",
        "source target",
        sorted(link for link in {*old, *today} - {*ended} if leaver not in link),
    )
    write("answers.csv", "node label", [row for row in circles.items() if row[0] != leaver])


if __name__ == "__main__":
    {"shop": shop, "papers": papers, "films": films, "catalogue": catalogue, "club": club}[sys.argv[1]]()
