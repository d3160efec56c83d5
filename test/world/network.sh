#!/bin/sh
# The first process of the private world. It stays, to reap what the tests' processes leave behind.
set -e
mount --bind "$1" "$RW_WORLD"
shift
sh "${0%/*}/loopback.sh"
for file in resolv.conf nsswitch.conf passwd; do
  [ ! -e "/etc/$file" ] || mount --bind "$RW_WORLD/$file" "/etc/$file"
done
if [ -n "${RW_NEAR_MAC-}" ]; then
  mount --rbind /etc "$RW_WORLD/real-etc"
  mount --bind "$RW_WORLD/etc" /etc
  # As on macOS, sh is bash.
  mount --bind /bin/bash /bin/sh
fi
for folder in "$RW_WORLD"/tmp/* "$RW_WORLD"/tmp/.[!.]*; do
  [ ! -d "$folder" ] || mount --rbind "${folder#"$RW_WORLD"}" "$folder"
done
mount --rbind "$RW_WORLD/tmp" /tmp
"$@"
exit
