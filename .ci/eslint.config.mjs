import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { gate } from './gate.mjs';
import { layers } from './layers.mjs';

export default [
  { ignores: ['dist/', 'build/', '**/node_modules/', 'test/fixtures/', 'test/*/tools/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['bin/rw', 'bin/rw-flush'], languageOptions: { sourceType: 'commonjs' } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['lib/**/*.ts'] })),
  {
    files: ['lib/**/*.ts'],
    plugins: { rw: { rules: { gate, layers } } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'no-console': 'error',
      'rw/gate': 'error',
      'rw/layers': 'error',
      'no-restricted-properties': [
        'error',
        { object: 'module', property: 'require', message: 'Use import().' },
        ...['getBuiltinModule', 'binding', 'stdout'].map((property) => ({
          object: 'process',
          property,
          message: 'Use lib/gate/.',
        })),
      ],
    },
  },
  {
    files: ['lib/diagnose/rules/**'],
    rules: {
      'no-restricted-globals': ['error', { name: 'process', message: 'A rule reads only its arguments.' }],
      'no-restricted-imports': ['error', { patterns: ['node:*'] }],
    },
  },
];
