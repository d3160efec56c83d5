import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

/** The same as `sha256`, for the few short texts of an agent's idle hook, which is too brief to load `node:crypto`. */
export const sha256OfShort = (text: string): string => bytesToHex(sha256(Buffer.from(text)));
