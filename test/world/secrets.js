import { generateKeyPairSync, randomBytes } from 'node:crypto';

const letters = (length) =>
  randomBytes(length * 2)
    .toString('base64')
    .replace(/\W/g, '')
    .slice(0, length);

/** Each is made up as it is needed, so that no file holds one. */
export const madeUpToken = () => `ghp_${letters(36)}`;
export const madeUpKey = () =>
  generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs8', format: 'pem' });
export const madeUpNpmrc = () => `//registry.example.test/:_authToken=${letters(30)}\n`;
