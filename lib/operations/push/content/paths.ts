// What a file's name alone says. Letter case is ignored, as it is on a Mac.

import { anyOf } from '../../../base/text.js';

const ENV_FILE = /(^|\/)(\.env(rc)?([._-][^/]*)?|[^/]+\.env|\.dev\.vars(\.[^/]*)?)~?$/i;
const SAMPLE = /(^|[/._-])(examples?|samples?|templates?|tmpl|dist|defaults|schema)(\.[^/]*)?$|\.(md|[cm]?[jt]s)$/i;
const KEY_FILE = anyOf(
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)([_-][^/.]*)?$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|kubeconfig|tfstate(\.backup)?)~?$/,
  /(^|\/)([._]netrc|\.git-credentials|\.pgpass|\.pypirc|\.aws\/credentials|\.kube\/config|kubeconfig|\.docker\/config\.json)$/,
);

export const isKeyFile = (path: string): boolean => KEY_FILE.test(path) || (ENV_FILE.test(path) && !SAMPLE.test(path));

/** A folder's own name counts too, since a link or a submodule may take its place. */
const CI_FILE = anyOf(
  /^\.(github|gitea|forgejo)($|\/(workflows|actions)($|\/))/,
  /^\.(gitlab($|\/ci)|(circleci|buildkite|woodpecker|semaphore|teamcity|tekton|builds|azure-pipelines|harness)($|\/))/,
  /(^|\/)Jenkinsfile[^/]*$|\.jenkinsfile$|^\.(drone|cirrus)\.(star|jsonnet)$/,
  /(\.gitlab-ci|(^|\/)(action|azure-pipelines[^/]*|cloudbuild[^/]*|buildspec[^/]*))\.ya?ml$/,
  /^(\.(travis|drone|woodpecker|cirrus|build)|\.?appveyor|bitbucket-pipelines|buildkite|codemagic|bitrise)\.ya?ml$/,
);

export const isCiFile = (path: string): boolean => CI_FILE.test(path);
