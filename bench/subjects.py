"""Trains default models on narrow sets, and measures them on other subjects. See docs/training.md."""

import argparse
import csv
import json
import subprocess
from collections.abc import Callable
from pathlib import Path

Row = dict[str, str]


def claims_on(topic: str) -> Callable[[Row], bool]:
    return lambda row: row["topic"] == topic and row["verdict"] != "other"


SETS: dict[str, Callable[[Row], bool]] = {
    "narrow": lambda row: row["verdict"] == "false_claim" or claims_on("Covid")(row),
    **{name: claims_on(name) for name in ("Covid", "Ukraine", "Refugees", "Misc")},
}


def cut(name: str, part: str) -> Path:
    source = args.data / "mide22" / f"{args.language}_{part}.csv"
    with source.open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if SETS[name](row)]
    path = args.out / f"{name}_{part}.json"
    path.write_text(json.dumps(rows), encoding="utf-8")
    return path


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)


def measure(model: Path, test: Path) -> str:
    scores = json.loads(run(args.program, "eval", "-m", model, "-i", test, "--json"))
    lines = run(args.program, "label", "-m", model, "-i", args.everyday, "-f", "jsonl")
    decisions = [json.loads(line)["decision"] for line in lines.split("\n") if line]
    flagged, review = (decisions.count(d) / len(decisions) for d in ("flag", "review"))
    f1, recall = scores["weighted"]["f1"], scores["flag"]["recall"]
    return f"{flagged:.1%} | {review:.1%} | {f1:.3f} | {recall:.0%}"


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds mide22/")
parser.add_argument("everyday", type=Path, help="a file of harmless posts")
parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
parser.add_argument("--seeds", nargs="+", default=["0", "1", "2"])
parser.add_argument("--language", choices=["en", "tr"], default="en")
parser.add_argument("--out", type=Path, default=Path("runs/subjects"))
parser.add_argument("--program", default="target/release/claimsift")
parser.add_argument("--unguarded", default="target/release/examples/unguarded")
args = parser.parse_args()
args.out.mkdir(parents=True, exist_ok=True)
print("set | seed | flagged | review | weighted F1 | false ones flagged | unguarded")
for name in args.sets:
    train, test = cut(name, "train"), cut(name, "test")
    for seed in args.seeds:
        folder = args.out / f"{name}_{seed}"
        options = ["--train", train, "--seed", seed, "--out", folder, "--resume"]
        run(args.program, "train", *options)
        model, bare = folder / "model.claimsift", folder / "unguarded.claimsift"
        run(args.unguarded, model, bare)
        print(name, seed, measure(model, test), measure(bare, test), sep=" | ")
