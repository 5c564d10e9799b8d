#!/usr/bin/env bash
# Trains a built-in model and its teachers into runs/. Run again, it goes on where it stopped.
set -euo pipefail

usage="usage: $0 tweets|climate DATA_FOLDER"
data=${2:?$usage}
recipes=$(dirname "$0")
student=(--recipe "$recipes/../../www/models/$1.toml" --out "runs/$1")
for setting in loss.smoothing=0 loss.teacher=0.7 schedule.epochs=2 \
  optimiser.learning_rate=2.5e-4 optimiser.head_multiplier=5 optimiser.batch=32; do
  student+=(--set "$setting")
done

run() {
  "${CLAIMSIFT:-claimsift}" "$@" --background "$data/everyday/train.csv" --resume
}

case $1 in
tweets)
  mide22=(--train "$data/mide22/en_train.csv" --train "$data/mide22/tr_train.csv")
  # Given five times, the rumours are as common here as in MiDe22, so that one threshold can serve both.
  war=()
  for _ in 1 2 3 4 5; do war+=(--train "misinfo=$data/war/misinfo_train.csv"); done
  others=$data/war/nonmisinfo_train.csv
  war+=(--train "nonmisinfo=$others")
  run train --recipe "$recipes/teachers/mide22.toml" --out runs/mide22 "${mide22[@]}" --extra-column verdict
  run train --recipe "$recipes/teachers/war.toml" --out runs/war "${war[@]}"
  run distill "${student[@]}" "${mide22[@]}" "${war[@]}" --extra-column verdict \
    --teacher runs/mide22/model.claimsift --teacher runs/war/model.claimsift \
    --unlabelled "runs/war/model.claimsift=$others" --set data.unlabelled=10000 --set data.splices=2 \
    --set optimiser.layer_decay=0.9 --set verdict.threshold=half_f1
  ;;
climate)
  quotes=(--train "$data/climate/train.csv")
  run train --recipe "$recipes/teachers/quotes.toml" --out runs/quotes "${quotes[@]}"
  run distill "${student[@]}" "${quotes[@]}" --teacher runs/quotes/model.claimsift \
    --set data.splices=4 --set optimiser.layer_decay=0.85
  ;;
*)
  echo "$usage" >&2
  exit 2
  ;;
esac
