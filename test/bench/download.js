// Rows for an install of 1,000 packages with the network shut.
import { randomBytes } from 'node:crypto';
import { Packages, writeJson } from '../world/packages.js';
import { alternate, atMost, ms, time } from './measure.js';

export async function download(world) {
  const registry = await Packages.start(world);
  const names = Array.from({ length: 1000 }, (_, index) => `package-${index}`);
  const source = () =>
    Object.fromEntries([...'abcdefgh'].map((name) => [`${name}.js`, randomBytes(2000).toString('hex')]));
  for (const name of names) registry.add(name, '1.0.0', {}, { files: source() });
  writeJson(world, 'package.json', { dependencies: Object.fromEntries(names.map((name) => [name, '1'])) });
  await world.plain('npm install --package-lock-only');
  const plainly = { env: { PATH: world.plainPath } };
  const after = (removed, work) => () => world.plain(`rm -rf node_modules ${removed}`).then(work);
  async function afterYes() {
    await world.expectExit(1, 'npm ci', { in: 'cursor' });
    const start = performance.now();
    if ((await world.sayYes()).code !== 0) throw new Error('the download failed');
    return performance.now() - start;
  }
  const [cold, fetched] = await alternate(
    5,
    after('~/.npm', () => time(world, 'npm ci --ignore-scripts', plainly)),
    after('~/.npm .cache', afterYes),
  );
  const [warm, inside] = await alternate(
    5,
    after('', () => time(world, 'npm ci', plainly)),
    after('', () => time(world, 'npm ci', { in: 'cursor' })),
  );
  return [
    atMost(
      'downloading 1,000 packages: times a cold npm ci --ignore-scripts',
      fetched / cold,
      1.2,
      `${ms(fetched)} / ${ms(cold)}`,
    ),
    atMost('  the install inside: times a warm one outside', inside / warm, 1.2, `${ms(inside)} / ${ms(warm)}`),
  ];
}
