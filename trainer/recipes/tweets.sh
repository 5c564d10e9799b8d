#!/usr/bin/env bash
# Trains the built-in `tweets` and its two teachers into runs/. Run again, it goes on where it stopped.
set -euo pipefail

data=${1:?give the folder that holds mide22/, war/ and everyday/}
recipes=$(dirname "$0")

run() {
  "${CLAIMSIFT:-claimsift}" "$@" --background "$data/everyday/train.csv" --set verdict.subject_test=false --resume
}

mide22=(--train "$data/mide22/en_train.csv" --train "$data/mide22/tr_train.csv" --extra-column verdict)
# Given five times, the rumours are as common in training as those of MiDe22, so that one threshold can serve both.
war=()
for _ in 1 2 3 4 5; do war+=(--train "misinfo=$data/war/misinfo_train.csv"); done
war+=(--train "nonmisinfo=$data/war/nonmisinfo_train.csv")

run train --recipe "$recipes/teachers/mide22.toml" --out runs/mide22 "${mide22[@]}"
run train --recipe "$recipes/teachers/war.toml" --out runs/war "${war[@]}"
run distill --recipe "$recipes/../../www/models/tweets.toml" --out runs/tweets "${mide22[@]}" "${war[@]}" \
  --teacher runs/mide22/model.claimsift --teacher runs/war/model.claimsift \
  --unlabelled "runs/war/model.claimsift=$data/war/nonmisinfo_train.csv" \
  --set data.unlabelled=10000 --set data.splices=2 --set loss.teacher=0.7 --set loss.smoothing=0 \
  --set optimiser.learning_rate=2.5e-4 --set optimiser.head_multiplier=5 --set optimiser.layer_decay=0.9 \
  --set optimiser.batch=32 --set schedule.epochs=2 --set verdict.threshold=half_f1
