#!/bin/sh
# git-lfs-hooks GIT ARG…: what the git wrapper becomes for `git lfs install`, `update` and `uninstall`.
# Git LFS refuses a post-commit hook that is not its own to the byte, so rw's lines are out of it meanwhile.

git=$1
shift
lifted=$("${0%/*}/launch" lfs lift "$@" </dev/null)
[ -n "$lifted" ] || exec "$git" "$@"
# Ctrl-C reaches git itself, and this script must outlive it.
trap : INT TERM HUP
"$git" "$@"
status=$?
"${0%/*}/launch" lfs restore "$@" </dev/null
exit $status
