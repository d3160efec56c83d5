#!/bin/sh
# A stand-in for Cursor's sandbox, run in new network and mount namespaces: cursor.sh TOP WORKSPACE COMMAND...
# Everything under TOP is read-only but the workspace, and in that, git's configuration and hooks.
set -e
top=$1 workspace=$2 folder=$PWD
shift 2
# With the network granted there is no new namespace, and loopback is not ours to set.
sh "${0%/*}/loopback.sh" 2>/dev/null || true
mount --bind "$workspace" "$workspace"
mount --rbind "$top" "$top"
mount -o remount,bind,ro "$top"
for path in "$workspace/.git/config" "$workspace/.git/hooks"; do
  [ ! -e "$path" ] || mount -o bind,ro "$path" "$path"
done
cd "$folder"
exec "$@"
