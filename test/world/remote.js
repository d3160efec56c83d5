/** Gives a function that lists the object ids that the remote has taken since. */
export function watchArrivals(world) {
  const file = world.write(`${world.remotes}/arrived`, '');
  world.script(`${world.bare()}/hooks/post-receive`, 'cut -d " " -f 2 >>../arrived');
  return () => world.read(file).split('\n').filter(Boolean);
}

/** Someone else adds a commit to a branch of the remote. Resolves to it. */
export function teammatePushes(world, branch) {
  const script =
    'cd "$1" && id=$(git commit-tree -p $2 -m theirs $2^{tree}) && git update-ref refs/heads/$2 $id && echo $id';
  return world.plain(script, world.bare(), branch);
}
