# The relay of runner-output.sh under bash, which cannot copy every byte by itself: relay.pl TARGET MATTERS PIPE-BYTES
# Its stderr is the keeper. It loads no module as it starts, which would slow every watched command.

my ($target_fd, $matters, $pipe_bytes) = @ARGV;
open(my $target, '>&=', $target_fd) or exit;
my ($left, $is_reported);
sub report { syswrite STDOUT, "$_[0]\n" unless $is_reported++ }
sub failed_with { my $code = $! + 0; require Errno; grep { Errno->can($_)->() == $code } @_ }
sub is_ready { vec(my $bits = '', $_[0], 1) = 1; $_[1] ? select(undef, $bits, undef, undef) : select($bits, undef, undef, 0) }

sub pass_on {
  my ($handle, $bytes) = @_;
  while (length $bytes) {
    my $sent = syswrite $handle, $bytes;
    if (defined $sent) { substr($bytes, 0, $sent) = ''; next }
    my $error = $! + 0;
    $! = $error, return 0 unless failed_with('EAGAIN', 'EINTR');
    is_ready(fileno $handle, 'for writing');
  }
  return 1;
}

$SIG{PIPE} = 'IGNORE';
$SIG{URG} = sub { $left //= $pipe_bytes };
while (1) {
  report('held') if defined $left && ($left <= 0 || is_ready(0) == 0);
  my $size = sysread STDIN, my $bytes, 65536;
  next if !defined $size && failed_with('EINTR');
  last unless $size;
  $left -= $size if defined $left;
  pass_on(\*STDERR, $bytes);
  next if pass_on($target, $bytes);
  last if failed_with('EPIPE', 'ECONNRESET');
  report('lost'), last if $matters;
}
report('done');
