import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isCiFile, isKeyFile } from '../../../../build/operations/push/content/paths.js';

const words = (text) => text.trim().split(/\s+/);

test('files for keys and secrets, and their look-alikes', () => {
  const keys = words(`.env .ENV web/.env.local .env.production prod.env .envrc .env-old id_rsa .ssh/id_ed25519_work
    tls/server.pem a.KEY store.p12 .netrc .aws/credentials examples/.env
    .env~ .dev.vars terraform.tfstate a.tfstate.backup .docker/config.json kubeconfig`);
  const others = words(`.env.example .env.local.sample .env.template example.env .environment src/env.js vite.env.d.ts
    id_rsa.pub keys.js monkey .env/lib/a.py docs/.env.md .dev.vars.example main.tf`);
  assert.deepEqual([...keys, ...others].filter(isKeyFile), keys);
});

test('CI configuration, and its look-alikes', () => {
  const ci = words(`.github/workflows/a.yml .GitHub/Workflows/a.yml .github/workflows .github .github/actions/x/run.sh
    tools/action.yaml .gitlab-ci.yml ci/a.gitlab-ci.yml .gitlab/ci/a.yml .circleci/config.yml .forgejo/workflows/a.yml
    Jenkinsfile svc/Jenkinsfile.deploy azure-pipelines.yml bitbucket-pipelines.yml .travis.yml .buildkite/a.yml`);
  const others = words(`.github/CODEOWNERS .github/ISSUE_TEMPLATE/a.md .gitlab/issue_templates/a.md transaction.yml
    docs/workflows/a.yml .gitignore`);
  assert.deepEqual([...ci, ...others].filter(isCiFile), ci);
});
