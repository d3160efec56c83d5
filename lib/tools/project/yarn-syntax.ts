import { parse } from '@yarnpkg/lockfile';

export function parseYarnSyntax(text: string): unknown {
  const parsed = parse(text);
  if (parsed.type === 'conflict') throw new SyntaxError();
  return parsed.object;
}
