#!/usr/bin/env bash
# Embeds a part of WordNet: demo.sh AMBLE OUTPUT_FOLDER
set -euo pipefail
amble=$1
folder=$2

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

python3 "$(dirname "$0")/extract.py" "${WNSEARCHDIR:-/usr/share/wordnet}" "$folder"
show "$amble" train "$folder/edges.tsv" --nodes "$folder/nodes.tsv" -o "$folder/wordnet.amble"
echo
echo "Training saw no category (animal, plant, food, ...). How well do the vectors tell them?"
show "$amble" eval classify "$folder/wordnet.amble" --nodes "$folder/nodes.tsv" --train 0.1
show "$amble" similar "$folder/wordnet.amble" lion guitar coffee oak bicycle -k 5
