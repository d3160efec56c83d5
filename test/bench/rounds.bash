#!/bin/bash
# rounds.bash ROUNDS BATCH FILE BEFORE LINE...: times the lines in turn, and writes "index microseconds" rows to FILE.
rounds=$1 batch=$2 file=$3 before=$4
shift 4
lines=("$@")
for index in "${!lines[@]}"; do eval "line_$index() { ${lines[index]}; }"; done
: >"$file"
for ((round = 0; round < rounds; round++)); do
  for index in "${!lines[@]}"; do
    eval "$before"
    start=${EPOCHREALTIME/./}
    for ((run = 0; run < batch; run++)); do "line_$index"; done
    echo "$index $((${EPOCHREALTIME/./} - start))" >>"$file"
  done
done
