// One project of each kind, as a person has just cloned it, and the user's own settings for its tool.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { javaVariables, projectModules, realModules, toolchains } from './installed.js';
import { zip } from './servers.js';

function install(world, name, program) {
  mkdirSync(world.path('../.local/bin'), { recursive: true });
  symlinkSync(program, world.path(`../.local/bin/${name}`));
}

/** Runs what made the lockfile, on someone else's machine: this user's caches stay empty. */
function elsewhere(world, command) {
  const home = join(world.base, 'elsewhere');
  cpSync(world.home, home, { recursive: true, verbatimSymlinks: true, filter: (path) => path !== world.repo });
  return world.ok(command, { env: { HOME: home, RW_DISABLE: '1' } });
}

/** A monorepo. The user's mirror has one package, and the team's registry the other, with its files on `filesHost`. */
function nodeProject(world, servers, filesHost = 'team') {
  servers.npmPackage('mirror', 'dep');
  servers.npmPackage('team', '@team/lib', filesHost);
  const scope = `@team:registry=${servers.url('team')}\n`;
  world.write(
    '../.npmrc',
    world.read('../.npmrc').replace(/^registry=.*/, `registry=${servers.url('mirror')}`) + scope,
  );
  world.write('.npmrc', scope);
  world.write('.gitignore', 'node_modules\n.yarn\n');
  world.write(
    'package.json',
    JSON.stringify({
      name: 'app',
      private: true,
      workspaces: ['packages/*'],
      scripts: { test: 'node packages/a/test.js' },
    }),
  );
  world.write(
    'packages/a/package.json',
    JSON.stringify({ name: 'a', version: '1.0.0', dependencies: { dep: '1.0.0', '@team/lib': '1.0.0' } }),
  );
  world.write(
    'packages/a/test.js',
    "require('assert').equal(require('dep').answer + require('@team/lib').answer, 84);",
  );
}

/** A Python whose pip has the test's index as its default, as a vendor's build might. */
async function pythonWithDefaultIndex(world, servers) {
  const prefix = world.path('../.local/python');
  await world.plain('python3 -m venv --without-pip "$1"', prefix);
  const folders = 'import sysconfig; print(sysconfig.get_path("purelib"))';
  const [from, to] = await Promise.all(
    [toolchains, prefix].map((one) => world.plain('"$1/bin/python3" -c "$2"', one, folders)),
  );
  await world.plain('cp -a "$1/pip" "$2"', from, to);
  const file = join(to, 'pip/_internal/models/index.py');
  const index = `PyPI = PackageIndex("${servers.url('index')}", file_storage_domain="files.example.test")`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^PyPI = .*/m, index));
  world.env.PATH = world.plainPath = `${prefix}/bin:${world.plainPath}`;
}

/**
 * `prepare` makes the project, and `command` is its first install and test. `hosts` must each serve something for that,
 * and `named` are those of them that only the project names. `caches` are the folders below the home folder that
 * --shared-caches opens. With `worksWarm`, the command passes from such a cache alone, though it cannot write there.
 */
export const PROJECTS = {
  npm: {
    async prepare(world, servers) {
      nodeProject(world, servers);
      await elsewhere(world, 'npm install');
    },
    command: 'npm ci && npm test',
    hosts: ['mirror', 'team'],
    caches: ['.npm/_cacache'],
    worksWarm: true,
  },

  'npm, with a host that only the lockfile names': {
    async prepare(world, servers) {
      nodeProject(world, servers, 'files');
      await elsewhere(world, 'npm install');
    },
    command: 'npm ci && npm test',
    hosts: ['mirror', 'files'],
    named: ['files'],
    alsoAllowed: ['team'],
    caches: ['.npm/_cacache'],
  },

  pnpm: {
    async prepare(world, servers) {
      install(world, 'pnpm', join(realModules, '.bin/pnpm'));
      nodeProject(world, servers);
      world.write('pnpm-workspace.yaml', "packages: ['packages/*']\n");
      await elsewhere(world, 'pnpm install');
    },
    command: 'pnpm install --frozen-lockfile && pnpm test',
    hosts: ['mirror', 'team'],
    caches: ['.local/share/pnpm/store', '.cache/pnpm'],
  },

  'pnpm 12': {
    async prepare(world, servers) {
      install(world, 'pnpm', join(projectModules, `@pnpm/exe.linux-${process.arch}/pnpm`));
      nodeProject(world, servers);
      // It ignores both.
      world.env.npm_config_registry = servers.url('ignored');
      world.write('../.npmrc', `${world.read('../.npmrc')}store-dir=${world.home}/ignored/store\n`);
      world.write('pnpm-workspace.yaml', "packages: ['packages/*']\n");
      await elsewhere(world, 'pnpm install');
    },
    command: 'pnpm install --frozen-lockfile && pnpm test',
    hosts: ['mirror', 'team'],
    caches: ['.local/share/pnpm/store', '.cache/pnpm'],
  },

  'Yarn 1': {
    async prepare(world, servers) {
      install(world, 'yarn', join(realModules, '.bin/yarn'));
      // The world's user is root, for whom Yarn 1 would use the system's folders.
      world.env.FAKEROOTKEY = '1';
      nodeProject(world, servers);
      await elsewhere(world, 'yarn install');
    },
    command: 'yarn install --frozen-lockfile && yarn test',
    hosts: ['mirror', 'team'],
    caches: ['.cache/yarn'],
  },

  'Yarn 4': {
    async prepare(world, servers) {
      install(world, 'yarn', join(projectModules, '.bin/yarn'));
      nodeProject(world, servers);
      const scope = `npmScopes:\n  team:\n    npmRegistryServer: ${servers.url('team')}\n`;
      world.write(
        '../.yarnrc.yml',
        `npmRegistryServer: ${servers.url('mirror')}\nenableTelemetry: false\nunsafeHttpWhitelist: ['*.example.test']\n${scope}`,
      );
      world.write('.yarnrc.yml', `nodeLinker: node-modules\n${scope}`);
      await elsewhere(world, 'yarn install');
    },
    command: 'yarn install --immutable && yarn test',
    hosts: ['mirror', 'team'],
    caches: ['.yarn/berry'],
    worksWarm: true,
    ignoresProxy: true,
  },

  pip: {
    async prepare(world, servers) {
      servers.wheel('index', 'dep', 'files');
      servers.wheel('team', 'lib', 'team');
      await pythonWithDefaultIndex(world, servers);
      const trusted = ['index', 'files', 'team'].map((host) => `\n    ${host}.example.test`).join('');
      world.env.PIP_CONFIG_FILE = world.write(
        '../.config/pip/pip.conf',
        `[global]\ndisable-pip-version-check = true\nextra-index-url = ${servers.url('team', 'simple')}\ntrusted-host =${trusted}\n`,
      );
      world.write('.gitignore', 'installed\n');
      world.write('requirements.txt', 'dep==1.0\n-r deps/team.txt\n');
      world.write('deps/team.txt', `--extra-index-url ${servers.url('team', 'simple')}\nlib==1.0\n`);
    },
    command:
      'python3 -m pip install --target installed -r requirements.txt && PYTHONPATH=installed python3 -c "import dep, lib"',
    hosts: ['index', 'files', 'team'],
    caches: ['.cache/pip'],
  },

  uv: {
    async prepare(world, servers) {
      servers.wheel('index', 'dep', 'index');
      world.write('../.config/uv/uv.toml', `[[index]]\nurl = "${servers.url('index', 'simple')}"\ndefault = true\n`);
      world.env.UV_PYTHON_DOWNLOADS = 'never';
      world.write('.gitignore', '.venv\n');
      world.write(
        'pyproject.toml',
        '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["dep"]\n',
      );
      await elsewhere(world, 'uv lock');
    },
    command: 'uv sync --locked && uv run python -c "import dep"',
    hosts: ['index'],
    caches: ['.cache/uv'],
  },

  go: {
    async prepare(world, servers) {
      servers.goModule('proxy', 'code.example.test/dep');
      await world.plain('go telemetry off && go env -w GOPROXY="$1" GOSUMDB=off CGO_ENABLED=0', servers.url('proxy'));
      world.write('services/a/go.mod', 'module app\n\ngo 1.21\n');
      world.write('services/a/app.go', 'package app\n\nimport "code.example.test/dep"\n\nconst Answer = dep.Answer\n');
      await elsewhere(world, 'cd services/a && go mod tidy');
    },
    // `go test` would first compile most of the standard library, for each agent anew.
    command: 'cd services/a && go build ./... && go mod verify',
    hosts: ['proxy'],
    caches: ['.cache/go-build', 'go/pkg/mod', 'go/pkg/sumdb'],
    worksWarm: true,
  },

  cargo: {
    async prepare(world, servers) {
      const crates = ['first', 'second', 'third'];
      for (const name of [...crates, 'earlier']) servers.crate('index', name, 'files');
      const mirror = `[source.crates-io]\nreplace-with = "mirror"\n\n[source.mirror]\nregistry = "sparse+${servers.url('index')}"\n`;
      world.write('../.cargo/config.toml', mirror);
      const crate = (folder, names) => {
        const dependencies = names.map((name) => `${name} = "1"\n`).join('');
        world.write(
          `${folder}/Cargo.toml`,
          `[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n\n[dependencies]\n${dependencies}`,
        );
        world.write(`${folder}/src/lib.rs`, `#[test]\nfn answers() { assert_eq!(${names.at(-1)}::ANSWER, 42); }\n`);
      };
      world.write('.gitignore', 'target\n');
      world.write('Cargo.toml', '[workspace]\nmembers = ["crates/app"]\nresolver = "2"\n');
      crate('crates/app', crates);
      await elsewhere(world, 'cargo generate-lockfile');
      // Only the index knows where its crates are, and cargo has asked it for an earlier project of the user's.
      crate('../earlier', ['earlier']);
      await world.plain('cd ../earlier && cargo fetch');
    },
    command: 'cargo test --locked --lib',
    hosts: ['index', 'files'],
    caches: ['.cargo/registry', '.cargo/git'],
    // A fetch moves cargo's home. A build does not, and so has nothing to compile again.
    warmCommand: 'cargo fetch --locked && RW_DISABLE=1 cargo test --lib && ! cargo test --lib 2>&1 | grep Compiling',
    worksWarm: true,
  },

  Gradle: {
    prepare(world, servers) {
      servers.mavenArtifact('maven', 'dep');
      Object.assign(world.env, javaVariables(world));
      world.write('.gitignore', '.gradle\nbuild\n');
      const repositories = `repositories {\n    maven {\n      url = '${servers.url('maven')}'\n      allowInsecureProtocol = true\n    }\n  }`;
      world.write('../.gradle/init.d/mirror.gradle', `allprojects {\n  ${repositories}\n}\n`);
      world.write('settings.gradle', '');
      world.write('build.gradle', "plugins { id 'java' }\ndependencies { implementation 'org.sample:dep:1.0' }\n");
      world.write('src/main/java/App.java', 'class App {}\n');
    },
    command: 'gradle --no-daemon build',
    hosts: ['maven'],
    caches: ['.tmp', 'caches', 'daemon', 'native', 'notifications', 'workers', 'wrapper'].map(
      (name) => `.gradle/${name}`,
    ),
    ignoresProxy: true,
  },

  Playwright: {
    async prepare(world, servers) {
      const core = join(projectModules, 'playwright-core');
      world.write('.gitignore', 'node_modules\n');
      world.write('package.json', JSON.stringify({ devDependencies: { 'playwright-core': '*' } }));
      world.env.PLAYWRIGHT_DOWNLOAD_HOST = servers.url('browsers').slice(0, -1);
      install(world, 'playwright', join(core, 'cli.js'));
      const plan = await world.plain('playwright install --dry-run chromium-headless-shell');
      for (const [, path] of plan.matchAll(/Download url: +https:\/\/[^/]+\/(\S+)/g)) {
        const folder = path.split('/').pop().replace('.zip', '');
        const program = folder.startsWith('ffmpeg') ? folder.replace('-arm64', '') : `${folder}/chrome-headless-shell`;
        servers.put('browsers', path, zip({ [program]: '' }));
      }
    },
    command: 'playwright install chromium-headless-shell',
    // Over plain HTTP, Playwright leaves out the password of Claude Code's proxy.
    scheme: 'https',
    hosts: ['browsers'],
    alsoAllowed: ['registry'],
    caches: ['.npm/_cacache', '.cache/ms-playwright'],
    warmCommand: `test -e "$(playwright install --dry-run chromium-headless-shell | sed -n 's/.*Install location: *//p' | head -1)"`,
    worksWarm: true,
  },
};
