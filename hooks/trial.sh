#!/bin/sh
# rw doctor runs this in an agent's sandbox. Each finding is a line that starts with "trial". The push is made in a
# throwaway repository, to a name that no host has.

echo "trial started"
[ -z "$2" ] || PATH=$2:$PATH
git=$(command -v git)
[ -e "${git%/*}/.rw-wrappers" ] || { echo "trial other-git $git" && exit; }
[ "$1" = push ] || { echo "trial passed" && exit; }
if ! { probe=$(mktemp -d ./.rw-probe-XXXXXX) && rmdir "$probe"; } 2>/dev/null; then echo "trial read-only" && exit; fi
folder=$(mktemp -d "${TMPDIR:-/tmp}/rw-trial-XXXXXX" 2>/dev/null) || { echo "trial no-folder" && exit; }
said=$(
  exec 2>&1
  cd "$folder" && git init -q --template= . &&
    git -c user.name=rw -c user.email=rw@rw.invalid -c commit.gpgSign=false -c core.hooksPath=/dev/null commit -q --allow-empty -m trial &&
    git -c core.hooksPath=/dev/null push https://rw-trial.invalid/trial.git HEAD:refs/heads/trial
)
set -- "$folder"/.git/rw/queue/*.json "$folder"/.rw/queue/*.json
if [ -e "$1" ] || [ -e "$2" ]; then echo "trial passed"; else echo "trial not-queued $(printf '%s\n' "$said" | tail -n 1)"; fi
rm -rf "$folder"
