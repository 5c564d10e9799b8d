"""Prints the table of docs/shortcut.md: what the shortcut changes."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path

from rows import Row, read

LOW_THRESHOLDS = (0.1, 0.05, 0.02)
Results = list[Row]


def label(path: Path, *options: str) -> Results:
    command = [args.program, "label", "-m", args.model, "-i", path, "-f", "jsonl"]
    output = subprocess.check_output([*command, *options], stderr=subprocess.DEVNULL)
    return [json.loads(line) for line in output.splitlines()]


def differing(fast: Results, exact: Results, field: str) -> list[tuple[Row, Row]]:
    pairs = zip(fast, exact, strict=True)
    return [(a, b) for a, b in pairs if a.get(field) != b.get(field)]


def f1(results: Results, rows: list[Row]) -> float:
    found, right = ([x["label"] == "misinfo" for x in xs] for xs in (results, rows))
    return 2 * sum(a and b for a, b in zip(found, right)) / (sum(found) + sum(right))


def matched(results: Results) -> str:
    return f"{sum(bool(result.get('matches')) for result in results) / len(results):.3f}"


def compare(path: Path, claims: str) -> None:
    rows, options = read(str(path)), ["--claims", claims]
    fast, exact = label(path, *options), label(path, *options, "--no-shortcut")
    errors = [abs(a["score"] - b["score"]) for a, b in differing(fast, exact, "score")]
    cells = [
        f"{path.parent.name}/{path.name}, {len(rows):,}",
        Path(claims).name,
        f"{len(errors) / len(rows):.0%}",
        f"{statistics.median(errors or [0]):.3f}",
        *(len(differing(fast, exact, f)) for f in ("decision", "label", "matches")),
        f"{matched(fast)}, {matched(exact)}",
        f"{f1(fast, rows):.3f}, {f1(exact, rows):.3f}" if "label" in rows[0] else "",
    ]
    if claims == "none":
        changed = (
            sum((a["score"] >= cut) != (b["score"] >= cut) for a, b in zip(low, exact))
            for cut in LOW_THRESHOLDS
            for low in [label(path, *options, f"--threshold={cut}")]
        )
        cells.append(", ".join(map(str, changed)))
    print("|", " | ".join(map(str, cells)), "|", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="holds the folders of docs/models.md")
parser.add_argument("snopes", help="an index of claims/snopes.csv")
parser.add_argument("--model", default="tweets")
parser.add_argument("--program", default="target/release/claimsift")
args = parser.parse_args()

events = str(args.data / "claims/mide22.csv")
LISTS = {
    args.data / "everyday/test.csv": ["none", "builtin", args.snopes],
    args.data / "mide22/en_test.csv": ["none", "builtin", events],
    args.data / "mide22/tr_test.csv": ["none", "builtin", events],
    args.data / "war/test.csv": ["none", "builtin"],
    args.data / "claims/snopes_test.csv": ["none", args.snopes],
    Path(__file__).parent / "fresh-posts.csv": ["none", "builtin"],
}
print(
    "| posts | claims | estimated | median error | decisions changed | labels | matches "
    "| given a claim on, off | F1 on, off "
    f"| decisions changed at {LOW_THRESHOLDS} |\n{'|---' * 10}|"
)
for path, lists in LISTS.items():
    for claims in lists:
        compare(path, claims)
