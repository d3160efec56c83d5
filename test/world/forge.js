/**
 * A forge of the world's own for the real gh, and a branch to open a pull request of. gh speaks plain HTTP to this one
 * host, so the forge is its proxy.
 */
export async function addForge(world) {
  const forge = { created: [], open: [] };
  const repository = () => ({
    id: 'R',
    name: 'app',
    owner: { login: 'team' },
    viewerPermission: 'WRITE',
    defaultBranchRef: { name: 'main' },
    pullRequests: { nodes: forge.open },
  });
  world.server.intercept = async (request, response) => {
    if (!request.url.endsWith('/graphql')) return false;
    const { query, variables } = JSON.parse(Buffer.concat(await request.toArray()));
    const isCreation = query.includes('createPullRequest');
    if (isCreation) forge.created.push({ ...variables.input, pushed: await world.remoteRefs() });
    const data = isCreation
      ? { createPullRequest: { pullRequest: { id: 'P', url: 'http://git.example.test/pull/1' } } }
      : { repository: repository(), repo_000: repository(), viewer: { login: 'dev' } };
    return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
  };
  Object.assign(world.env, { GH_HOST: 'github.localhost', GH_TOKEN: 'test', GH_NO_UPDATE_NOTIFIER: '1' });
  await world.plain(
    `git config remote.origin.pushurl "$1" && git config remote.origin.url http://github.localhost/team/app.git && git remote set-head origin main &&
    git checkout -qb my-work && git commit -q --allow-empty -m "Add a thing" -m "It is needed."`,
    world.url,
  );
  return Object.assign(forge, { env: { HTTP_PROXY: `http://127.0.0.1:${world.server.port}` } });
}
