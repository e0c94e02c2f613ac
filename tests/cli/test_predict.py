import csv
import json
import math
import random
from pathlib import Path

import pytest

import networks
from command import refusal, result, run


def trained(folder: Path, header: list[str], rows: list[tuple], *options: object) -> Path:
    edges = networks.write_table(folder / "links.csv", header, rows)
    run("train", edges, *options, "-o", folder / "m.amble")
    return folder / "m.amble"


def written(model: Path, text: str, name: str = "given.csv") -> Path:
    (path := model.with_name(name)).write_text(text)
    return path


def table(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def targets(*words: object) -> list[str]:
    return [row["target"] for row in result("predict", *words)]


def purchases() -> list[tuple[int, int]]:
    """Users 0 to 89 and items 0 to 29. Each user has four of the ten items of their own remainder by 3."""
    chance = random.Random(1)
    return [(user, item) for user in range(90) for item in chance.sample(range(user % 3, 30, 3), 4)]


@pytest.fixture(scope="module")
def shop(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("shop")
    items = networks.write_table(
        folder / "items.csv", ["item", "name"], [(n, f"Disc {n}") for n in range(30)]
    )
    return trained(folder, ["user", "item"], purchases(), "--bipartite", "--nodes", items)


def films() -> list[tuple[str, str, str]]:
    """Every film has a genre, and all but the last a director, who keeps to one genre."""
    genres = [(f"film{n}", "genre", f"genre{n % 3}") for n in range(40)]
    return genres + [(f"film{n}", "director", f"person{n % 6}") for n in range(39)]


@pytest.mark.parametrize("direction", ["--directed", "--no-directed"])
def test_a_first_link_of_a_relation_is_answered_from_both_ends(tmp_path: Path, direction: str) -> None:
    model = trained(tmp_path, ["head", "relation", "tail"], films(), direction)
    assert set(targets(model, "film39", "--relation", "director", "-k", 2)) == {"person0", "person3"}
    queries = written(
        model, "source,relation\nfilm39,director\nperson3,director^-1\nfilm0,cast\nfilm99,genre\n"
    )
    notes = run("predict", model, "--queries", queries, "-k", 1, "-o", tmp_path / "found.csv").stderr
    assert "1 unknown id, left out: film99" in notes
    assert "1 unknown relation, left out: cast" in notes
    first, second = table(tmp_path / "found.csv")
    assert (first["source"], first["relation"]) == ("film39", "director")
    assert (second["source"], second["relation"], second["target"][:4]) == ("person3", "director^-1", "film")
    run("score", model, tmp_path / "found.csv", "-o", tmp_path / "scores.csv")
    scores = [float(row["score"]) for row in table(tmp_path / "scores.csv")]
    assert scores[0] == pytest.approx(float(first["score"]), rel=1e-3)
    assert scores[1] > 0
    assert "They are: genre, director" in refusal(
        "predict", model, "--queries", written(model, "source,relation\nfilm0,cast\n")
    )


def test_a_directed_model_without_relations_says_which_way_a_link_runs(tmp_path: Path) -> None:
    links = [(f"fan{fan}", f"star{star}") for fan in range(9) for star in range(3) if (fan, star) != (4, 1)]
    model = trained(tmp_path, ["source", "target"], links, "--directed")
    (forward,), (backward,) = (
        result("predict", model, "fan4", "-k", 1),
        result("predict", model, "star1", "--incoming", "-k", 1),
    )
    assert (forward["target"], "relation" in forward) == ("star1", False)
    assert (backward["source"], backward["target"], backward["relation"]) == ("star1", "fan4", "link^-1")
    assert targets(model, "--queries", written(model, "source,relation\nstar1,link^-1\n"), "-k", 1) == [
        "fan4"
    ]


def test_a_sparse_table_offers_only_items_to_users(tmp_path: Path) -> None:
    rows = [("al", "pen"), ("bea", "pen"), ("bea", "ink"), ("cal", "ink"), ("cal", "pad"), ("di", "pen")]
    found = result("predict", trained(tmp_path, ["user", "item"], rows), "--all")
    users = {user for user, _ in rows}
    assert all((row["source"] in users) != (row["target"] in users) for row in found)
    assert [row["target"] for row in found if row["source"] == "al"] == ["ink", "pad"]


def test_a_small_catalogue_is_ranked_by_taste(tmp_path: Path) -> None:
    """Each reader has often opened three of the four pages of their own topic, and once one of the other."""
    chance = random.Random(2)
    rows, missing = [], {}
    for number in range(48):
        own, other = ("x", "y") if number % 2 else ("y", "x")
        *seen, missing[f"reader{number}"] = chance.sample([f"{own}{page}" for page in range(4)], 4)
        rows += [(f"reader{number}", page, chance.randint(5, 50)) for page in seen]
        rows.append((f"reader{number}", f"{other}{chance.randrange(4)}", 1))
    model = trained(tmp_path, ["user", "page", "count"], rows)
    assert targets(model, *missing, "-k", 1) == list(missing.values())


def test_a_basket_is_explained_by_titles(shop: Path) -> None:
    basket = ["--basket", 1, "item:4", "Disc 7", 77, "-k", 3, "--explain"]
    found = result("predict", shop, *basket)
    assert [(row["source"], int(row["target"][5:]) % 3) for row in found] == [(None, 1)] * 3
    assert all(row["because"] and set(row["because"]) <= {"item:1", "item:4", "item:7"} for row in found)
    printed = run("predict", shop, *basket)
    assert "because of Disc " in printed.stdout
    assert "the basket has 1 unknown id, left out: 77" in printed.stderr
    run("predict", shop, *basket, "-o", shop.with_name("offers.csv"))
    assert [row["because"].split("; ") for row in table(shop.with_name("offers.csv"))] == [
        row["because"] for row in found
    ]
    assert "no node '77'" in refusal("predict", shop, "--basket", 77)


@pytest.mark.parametrize(
    "text",
    [
        "2\n5\n77\n",
        "item:2\r\n\r\nitem:5\r\n",
        "Disc 2\nDisc 5\n",
        "item\n2.0\n\n5.0\n",
        "2, 5, 77\n",
        "In stock today\n\nItem_ID;Stock\n2;9\n5;11\n",
        ",item\n0,2\n1,5\n",
        '"x"\n"1" 2\n"2" 5\n',
        "# on the shelf\nsku\n5\n2\n",
    ],
)
def test_among_takes_lists_as_they_are_saved(shop: Path, text: str) -> None:
    assert sorted(targets(shop, "user:0", "--among", written(shop, text))) == ["item:2", "item:5"]


def test_exclude_takes_ids_or_pairs_and_known_offers_repeats(shop: Path) -> None:
    best, *rest = targets(shop, "user:0", "-k", 4)
    for text in (
        f"{best[5:]}\n",
        f"item,name\n{best[5:]},Disc {best[5:]}\n",
        f"user,item\n0,{best[5:]}\n999,1\n",
        f"user:0\t{best}\n",
    ):
        assert targets(shop, "user:0", "-k", 3, "--exclude", written(shop, text)) == rest
    others = written(shop, f"source,target\n3,{best[5:]}\n")
    assert targets(shop, "user:0", "-k", 1, "--exclude", others) == [best]
    assert "may or may not be ids" in refusal(
        "predict", shop, "user:0", "--exclude", written(shop, "item,stock\n2,9\n")
    )
    bought = {f"item:{item}" for user, item in purchases() if user == 0}
    assert bought <= set(targets(shop, "user:0", "--known")) - set(targets(shop, "user:0"))
    assert str(others) in refusal("predict", shop, "user:0", "--exclude", others, "-o", others)


def test_json_and_files_agree_over_many_batches(shop: Path) -> None:
    run("predict", shop, "--all", "-k", 10**6, "-o", shop.with_name("all.csv"))
    rows = [(row["source"], row["target"]) for row in table(shop.with_name("all.csv"))]
    assert len(rows) == 2 * (90 * 30 - len(purchases()))
    assert [(row["source"], row["target"]) for row in result("predict", shop, "--all", "-k", 10**6)] == rows


def test_score_keeps_the_rows_and_finds_an_odd_link(shop: Path, tmp_path: Path) -> None:
    out = tmp_path / "scores.csv"
    (offer,) = result("predict", shop, "user:0", "-k", 1)
    pairs = written(shop, f"user,item\n0,1\n999,1\n0,{offer['target'][5:]}\n0,1\n")
    done = run("score", shop, pairs, "-o", out, "--json")
    assert (json.loads(done.stdout)["unscored"], "user:999" in done.stderr) == (1, True)
    low, unknown, high, again = (row["score"] for row in table(out))
    assert (unknown, again) == ("", low)
    assert float(low) < float(high) == pytest.approx(offer["score"], rel=1e-3)

    links = [(f"u{user}", f"i{item}") for user, item in [*purchases(), (0, 1)]]
    run("score", trained(tmp_path, ["user", "item"], links), "-o", out)
    own = [(row["source"], row["target"]) for row in sorted(table(out), key=lambda row: float(row["score"]))]
    assert (own[0], sorted(own)) == (("u0", "i1"), sorted(links))


def test_eval_rank_scores_what_predict_offers_after_a_split_by_time(tmp_path: Path) -> None:
    rows = [*random.Random(3).sample(purchases(), 360), (500, 1), (1, 500)]
    edges = networks.write_table(
        tmp_path / "log.csv", ["user", "item", "day"], [(*row, at) for at, row in enumerate(rows)]
    )
    run("split", edges, "--bipartite", "--time", "day", "-o", tmp_path)
    model, test = tmp_path / "m.amble", tmp_path / "test.tsv"
    run("train", tmp_path / "train.tsv", "--bipartite", "-o", model)
    offers = result("predict", model, "--all", "-k", 5)
    recalls, gains = [], []
    for source in {row["source"] for row in table(test)}:
        wanted = {row["target"] for row in table(test) if row["source"] == source}
        listed = [row["target"] for row in offers if row["source"] == source]
        recalls.append(len(wanted & set(listed)) / len(wanted))
        best = sum(1 / math.log2(place + 2) for place in range(len(wanted)))
        gains.append(sum((item in wanted) / math.log2(place + 2) for place, item in enumerate(listed)) / best)
    told = result("eval", "rank", model, "--test", test, "-k", 5)
    predictor, popularity = told["scores"]
    assert (told["links"], told["unseen_links"], told["sources"]) == (72, 2, len(recalls))
    assert (predictor["recall"], predictor["ndcg"]) == pytest.approx(
        [sum(x) / len(x) for x in (recalls, gains)]
    )
    assert predictor["recall"] > 2 * popularity["recall"] > 0
    assert result("eval", "rank", model, "--test", test, "--unseen", "skip")["links"] == 70
    scorers = {row["scorer"]: row["auc"] for row in result("eval", "link", model, "--test", test)["scores"]}
    assert scorers["predictor"] > 0.7
    run("export", model, "-o", tmp_path / "plain.csv")
    assert "Only a .amble model" in refusal("eval", "rank", tmp_path / "plain.csv", "--test", test)


def test_similar_takes_any_vector(tmp_path: Path) -> None:
    vectors = written(tmp_path / "_", "3 2\neast 1 0\nnorth 0 1\nwest -1 0\n", "compass.emb")
    for text in ("-3,1", "[-3, 1]", "-3e0 1"):
        assert [row["neighbour"] for row in result("similar", vectors, "--vector", text)] == [
            "west",
            "north",
            "east",
        ]
    for text, cause in (("1", "length is 1"), ("1,nan", "number 2"), ("0,0", "zero"), ("1,x", "'x'")):
        assert cause in refusal("similar", vectors, "--vector", text)
