#!/bin/sh
# Run in new network and mount namespaces: confine.sh TOP WORKSPACE COMMAND...
# In the workspace, what runs outside a sandbox is read-only. So is all else under TOP, unless that is empty.
set -e
top=$1 workspace=$2 folder=$PWD
shift 2
# With the network granted there is no new namespace, and loopback is not ours to set.
sh "${0%/*}/loopback.sh" 2>/dev/null || true
if [ -n "$top" ]; then
  mount --bind "$workspace" "$workspace"
  mount --rbind "$top" "$top"
  mount -o remount,bind,ro "$top"
fi
for name in .git/config .git/hooks .cursor/sandbox.json .vscode; do
  [ ! -e "$workspace/$name" ] || mount -o bind,ro "$workspace/$name" "$workspace/$name"
done
cd "$folder"
exec "$@"
