#!/bin/sh
# Brings up the loopback device of a new network namespace: SIOCSIFFLAGS with IFF_UP, IFF_LOOPBACK and IFF_RUNNING.
exec perl -e 'socket(S, 2, 2, 0) && ioctl(S, 0x8914, $request = pack("a16 s x22", "lo", 0x49)) or die "lo: $!\n"'
