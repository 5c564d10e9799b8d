"""Trains a run again in PyTorch, on its own rows, to tell a weak recipe from a fault in our trainer.

    python3 bench/twin.py RUN TEST.csv

It knows the settings of `climate-electra`, with any encoder. The tokeniser, the model,
the optimiser and every random choice are transformers' and PyTorch's own.
"""

import csv
import json
import sys
from typing import Any

import torch
from safetensors import safe_open
from torch import nn
from transformers import AutoModel, AutoTokenizer

# A batch runs in parts of like length: the same gradient, with far less padding.
PART = 4
ASSUMED = {
    ("encoder", "pooling"): "first",
    ("encoder", "train_embeddings"): False,
    ("loss", "smoothing"): 0,
    ("loss", "class_weights"): False,
    ("optimiser", "head_multiplier"): 1,
    ("optimiser", "layer_decay"): 1,
    ("optimiser", "weight_decay"): 0,
    ("optimiser", "clip"): 0,
    ("optimiser", "accumulate"): 1,
    ("schedule", "decay"): "none",
    ("schedule", "warm_up"): 0,
}

Row = tuple[str, int]


class Twin(nn.Module):
    def __init__(self, recipe: dict[str, Any], labels: int) -> None:
        super().__init__()
        encoder, head = recipe["encoder"], recipe["head"]
        self.max_tokens = encoder["max_tokens"]
        self.tokeniser = AutoTokenizer.from_pretrained(encoder["model"])
        self.body = AutoModel.from_pretrained(encoder["model"]).requires_grad_(False)
        self.body.encoder.layer[-encoder["trained_layers"] :].requires_grad_(True)
        self.head = nn.Sequential(
            nn.Dropout(head["input_dropout"]),
            nn.Linear(self.body.config.hidden_size, head["hidden"]),
            nn.GELU(),
            nn.Dropout(head["hidden_dropout"]),
            nn.Linear(head["hidden"], labels),
        )

    def forward(self, rows: list[Row]) -> tuple[torch.Tensor, torch.Tensor]:
        """The rows' logits and labels, shortest text first."""
        texts, labels = zip(*sorted(rows, key=lambda row: len(row[0])), strict=True)
        logits = []
        with torch.autocast("cpu", torch.bfloat16):
            for start in range(0, len(texts), PART):
                tokens = self.tokeniser(
                    list(texts[start : start + PART]),
                    truncation=True,
                    max_length=self.max_tokens,
                    padding=True,
                    pad_to_multiple_of=16,  # PyTorch compiles a kernel for each shape.
                    return_tensors="pt",
                )
                logits.append(self.head(self.body(**tokens).last_hidden_state[:, 0]))
        return torch.cat(logits).float(), torch.tensor(labels)

    @torch.no_grad()
    def accuracy(self, rows: list[Row]) -> float:
        logits, labels = self.eval()(rows)
        return (logits.argmax(1) == labels).float().mean().item()


def main(run: str, test_path: str) -> None:
    with safe_open(f"{run}/checkpoint/start.safetensors", "np") as start:
        plan = json.loads(start.get_tensor("record").tobytes())[0]
    recipe, data = plan["recipe"], plan["data"]
    for (section, key), value in ASSUMED.items():
        if recipe[section][key] != value:
            sys.exit(f"the twin needs {section}.{key} = {value!r}")
    train, validation = (
        [(example["text"], example["label"]) for example in data[part]]
        for part in ("train", "validation")
    )
    with open(test_path, newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    test = [(text, data["labels"].index(label)) for text, label in rows]

    torch.manual_seed(plan["seed"])
    twin, settings = Twin(recipe, len(data["labels"])), recipe["optimiser"]
    optimiser = torch.optim.Adam(
        [parameter for parameter in twin.parameters() if parameter.requires_grad],
        settings["learning_rate"],
        settings["betas"],
        settings["epsilon"],
        fused=True,
    )
    best = (0.0, 0.0)
    for epoch in range(1, recipe["schedule"]["epochs"] + 1):
        for batch in torch.randperm(len(train)).split(settings["batch"]):
            logits, labels = twin.train()([train[row] for row in batch])
            nn.functional.cross_entropy(logits, labels).backward()
            optimiser.step()
            optimiser.zero_grad()
        score = twin.accuracy(validation)
        print(f"epoch {epoch}: validation accuracy {score:.3f}", flush=True)
        if score > best[0]:
            best = (score, twin.accuracy(test))
    print(f"best epoch: validation accuracy {best[0]:.3f}, test accuracy {best[1]:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
