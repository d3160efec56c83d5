import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

// Each folder of lib/ may import only from those after it. The two of a pair do not import each other.
const LAYERS = [
  ['commands'],
  ['wrap', 'replay'],
  ['install'],
  ['npm'],
  ['queue'],
  ['diagnose'],
  ['probe'],
  ['git'],
  ['user', 'agents'],
  ['base'],
];

const oneWay = LAYERS.flatMap((layer, index) =>
  layer.map((folder) => {
    const above = LAYERS.slice(0, index + 1)
      .flat()
      .filter((other) => other !== folder);
    const patterns = above.map((other) => ({
      regex: `^(\\.\\./)+${other}/`,
      message: `${folder}/ does not import ${other}/.`,
    }));
    return { files: [`lib/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
  }),
);

export default [
  { ignores: ['dist/', '**/node_modules/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['bin/rw', 'bin/rw-flush'], languageOptions: { sourceType: 'commonjs' } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['lib/**/*.ts'] })),
  {
    files: ['lib/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  ...oneWay,
];
