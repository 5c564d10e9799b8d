"""One epoch of the default recipe in PyTorch: ENCODER FILE THREADS f32|bf16."""

import csv
import sys

import torch
from transformers import AutoModel, AutoTokenizer

BATCH = 16


def main(encoder: str, path: str, threads: str, precision: str) -> None:
    torch.set_num_threads(int(threads))
    with open(path, newline="", encoding="utf-8") as file:
        texts, labels = zip(*list(csv.reader(file))[1:], strict=True)
    names = sorted(set(labels))
    tokeniser = AutoTokenizer.from_pretrained(encoder)
    model = AutoModel.from_pretrained(encoder, add_pooling_layer=False).train()
    model.embeddings.requires_grad_(False)
    head = torch.nn.Linear(model.config.hidden_size, len(names))
    trained = [p for p in [*model.parameters(), *head.parameters()] if p.requires_grad]
    optimiser = torch.optim.AdamW(trained, 1e-4, fused=True)

    print(f"\n{len(texts)} training and 0 validation texts", file=sys.stderr)
    ids = tokeniser(list(texts), truncation=True, max_length=128)["input_ids"]
    order = sorted(range(len(ids)), key=lambda row: len(ids[row]))
    for start in range(0, len(order), BATCH):
        rows = order[start : start + BATCH]
        batch = tokeniser.pad(
            {"input_ids": [ids[r] for r in rows]}, return_tensors="pt"
        )
        mask = batch["attention_mask"].unsqueeze(2)
        with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bf16"):
            pooled = (model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)
            truth = torch.tensor([names.index(labels[row]) for row in rows])
            loss = torch.nn.functional.cross_entropy(head(pooled), truth)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        optimiser.zero_grad()
    print("epoch 1: done", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
