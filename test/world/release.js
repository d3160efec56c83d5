/** An agent's release script: it bumps the version, commits, tags, and pushes twice. */
export const RELEASE = `set -e
echo 0.2.4.8+1 >VERSION
git add VERSION
git commit -q -m 'Release 0.2.4.8+1'
git tag -a v0.2.4.8+1 -m 'Release 0.2.4.8+1'
git push origin main
git push origin v0.2.4.8+1
echo 'release script finished'`;
