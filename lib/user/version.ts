import { join } from 'node:path';
import { packageRoot } from '../base/paths.js';
import { realPath } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';

export function packageVersion(): string {
  return (JSON.parse(readSmallText(realPath(join(packageRoot, 'package.json'))) ?? '') as { version: string }).version;
}
