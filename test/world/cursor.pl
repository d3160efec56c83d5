# What Cursor's sandbox does beyond its mounts: cursor.pl online|offline WRITABLE... -- COMMAND...
# Landlock refuses other writes with EACCES, though access() says yes. Offline, seccomp refuses IP sockets with EPERM.
use strict;
use POSIX qw(uname);

my ($prctl, $socket) = @{ { x86_64 => [157, 41], aarch64 => [167, 198] }->{ (uname)[4] } };
my $is_offline = shift eq 'offline';
syscall($prctl, 38, 1, 0, 0, 0) == 0 or die "no_new_privs: $!\n";

# Every kind of write that the first two versions of Landlock know.
my $writes = 0x3ff2;
my $ruleset = syscall(444, my $handled = pack('Q', $writes), 8, 0);
$ruleset >= 0 or die "The stand-in for Cursor's sandbox needs Landlock, from Linux 5.19: $!\n";
while ((my $folder = shift) ne '--') {
  open my $handle, '<', $folder or die "$folder: $!\n";
  syscall(445, $ruleset, 1, my $rule = pack('Ql', $writes, fileno $handle), 0) == 0 or die "$folder: $!\n";
}
syscall(446, $ruleset, 0) == 0 or die "Landlock: $!\n";

if ($is_offline) {
  my ($load, $equals, $return) = (0x20, 0x15, 0x06);
  my $filter = pack '(SCCL)*', $load, 0, 0, 0, $equals, 0, 4, $socket, $load, 0, 0, 16, $equals, 1, 0, 2, $equals, 0, 1, 10,
    $return, 0, 0, 0x50001, $return, 0, 0, 0x7fff0000;
  syscall($prctl, 22, 2, my $program = pack('Sx6P', 7, $filter), 0, 0) == 0 or die "seccomp: $!\n";
}
delete @ENV{qw(SSH_AUTH_SOCK DBUS_SESSION_BUS_ADDRESS)};
exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\n";
