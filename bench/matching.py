"""Prints the table of docs/fact-checks.md, but for the times in the browser."""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from rows import Row, read, share

ROOT = Path(__file__).resolve().parent.parent


def label(rows: list[Row], claims: Path | str, *options: str) -> list[Row]:
    """Each row, with its result under `result`."""
    command = [args.program, "label", "-m", args.model, "-i", "-", "-f", "jsonl"]
    posts = "".join(json.dumps({"text": row["text"]}) + "\n" for row in rows)
    command += ["--no-shortcut", "--claims", str(claims), *options]
    lines = subprocess.check_output(command, input=posts.encode()).splitlines()
    return [
        row | {"result": json.loads(line)}
        for row, line in zip(rows, lines, strict=True)
    ]


def cited(row: Row) -> list[Row]:
    return row["result"].get("matches", [])


def is_flagged(row: Row) -> bool:
    return row["result"]["decision"] == "flag"


def repeats_a_claim(row: Row) -> bool:
    return any(match["stance"] == "repeats" for match in cited(row))


def average_precision(row: Row) -> float:
    right = row["claim_id"].split()
    found = [claim["id"] in right for claim in row["result"].get("candidates", [])]
    ranks = [rank for rank, is_right in enumerate(found, 1) if is_right]
    return sum(count / rank for count, rank in enumerate(ranks, 1)) / len(right)


def show(measure: str, *figures: str) -> None:
    print(f"| {measure} | {'; '.join(figures)} |", flush=True)


def snopes(index: Path) -> None:
    tweets = label(read(args.data / "claims/snopes_test.csv"), index, "--candidates=5")
    show("Snopes: MAP@5", f"{statistics.mean(map(average_precision, tweets)):.3f}")
    right = [[m["id"] in row["claim_id"].split() for m in cited(row)] for row in tweets]
    show(
        "tweets whose first match is right; cited claims that are right",
        share(found[:1] == [True] for found in right),
        share(is_right for found in right for is_right in found),
    )


def everyday(name: str, claims: Path | str) -> None:
    tweets = label(read(args.data / "everyday/test.csv"), claims)
    show(
        f"everyday tweets with {name}: given a claim; flagged",
        share(bool(cited(row)) for row in tweets),
        share(map(is_flagged, tweets)),
    )


def left_out_events(scratch: Path) -> None:
    recipe = tomllib.loads((ROOT / "trainer/recipes/tweets-matcher.toml").read_text())
    pairs = next(
        p for p in recipe["files"]["pairs"] if p.get("claim_column") == "event"
    )
    claims = read(args.data / "claims/mide22.csv")
    with open(scratch / "events.csv", "w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, list(claims[0]))
        table.writeheader()
        table.writerows(claim for claim in claims if claim["id"] in pairs["leave_out"])
    names = [
        f"{language}_{part}.csv" for language in ("en", "tr") for part in args.parts
    ]
    rows = [row for name in names for row in read(args.data / "mide22" / name)]
    rows = [row for row in rows if row["event"] in pairs["leave_out"]]
    tweets = label(rows, scratch / "events.csv")
    show(
        "left-out events: false_claim, other, true_claim said to repeat a claim",
        *(
            share(repeats_a_claim(row) for row in tweets if row["verdict"] == verdict)
            for verdict in ("false_claim", "other", "true_claim")
        ),
    )


def fresh_posts() -> None:
    posts = read(ROOT / "bench/fresh-posts.csv")
    for name, claims in (("no list", "none"), ("the built-in list", args.builtin)):
        results = label(posts, claims)
        show(
            f"fresh posts with {name}: repeats, debunks, harmless mentions flagged",
            *(
                share(is_flagged(row) for row in results if row["stance"] == stance)
                for stance in ("repeats", "disputes", "unrelated")
            ),
        )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="holds claims/, mide22/ and everyday/")
parser.add_argument("--parts", nargs="+", default=["test"], help="of MiDe22's files")
parser.add_argument("--model", default="tweets")
parser.add_argument("--builtin", default="builtin", help="or its table or index")
parser.add_argument("--program", default="target/release/claimsift")
args = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    index = Path(folder) / "snopes.claims"
    model = ["--model", args.model]
    table = args.data / "claims/snopes.csv"
    subprocess.check_call([args.program, "index", table, "--output", index, *model])
    print("| measure | result |\n|---|---|")
    snopes(index)
    everyday("Snopes' claims", index)
    everyday("the built-in list", args.builtin)
    left_out_events(Path(folder))
    fresh_posts()
print(flush=True)
grouping = [ROOT / "bench/grouping.py", args.data, args.data / "everyday/test.csv"]
subprocess.check_call(
    [
        sys.executable,
        *grouping,
        *model,
        "--program",
        args.program,
        "--parts",
        *args.parts,
    ]
)
