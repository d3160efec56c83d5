// secretlint's recommended rules, with nothing that a workspace could configure.

/** With the first a comment would hide a secret. The second opens a file by its name, and adds nothing to the rule for private keys. */
const LEFT_OUT = /-(filter-comments|gcp)$/;
/** secretlint compares each finding with every other, so a text with thousands of them is given to it in pieces. */
const PIECE = 2 ** 18;
/** Longer than the longest secret that a rule matches. */
const OVERLAP = 2 ** 14;

/** A rule wants a token to start a word. In JSON, a URL or a coloured log, the end of an escape comes just before it. */
const ESCAPE_BEFORE_TOKEN = /(\\[nrt]|\\u[\dA-Fa-f]{4}|%[\dA-Fa-f]{2}|\[[\d;]{0,20}m)(?=[a-z]{2,8}[_-]|SG\.)/g;

export interface Secret {
  /** The rule's name, such as "github". */
  kind: string;
  text: string;
}

/** Some rules apply only to a file of one of these names. */
const nameFor = (path: string): string => /(\.npmrc|package(-lock)?\.json)$/.exec(path)?.[0] ?? 'file';

/** `content` has one character for each byte. */
export async function findSecrets(content: string, path = ''): Promise<Secret[]> {
  const [{ lintSource }, preset] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  const rules = preset.rules.map((rule) => ({ id: rule.meta.id, rule })).filter(({ id }) => !LEFT_OUT.test(id));
  // A secret is ASCII, which UTF-16 spaces out with zero bytes.
  const whole = content.replace(/(?<!\0)\0(?!\0)/g, '').replace(ESCAPE_BEFORE_TOKEN, '$& ');
  const found: Secret[] = [];
  for (let start = 0; start < whole.length; start += PIECE) {
    const piece = whole.slice(start, start + PIECE + OVERLAP);
    const source = { content: piece, filePath: nameFor(path), contentType: 'text' } as const;
    const { messages } = await lintSource({ source, options: { config: { rules }, noPhysicFilePath: true } });
    for (const { ruleId, range, data } of messages) {
      const [value] = Object.values(data ?? {}).filter((one) => typeof one === 'string' && piece.includes(one));
      found.push({
        kind: ruleId.replace(/.*-rule-/, ''),
        text: (value as string | undefined) ?? piece.slice(...range),
      });
    }
  }
  return found;
}

/** Hides these secrets in a line of text. A key has many lines, and each is hidden. */
export function maskSecrets(line: string, secrets: readonly string[]): string {
  const parts = secrets.flatMap((secret) => secret.split(/\r?\n/)).filter((part) => part && !part.startsWith('-----'));
  return parts.reduce((text, part) => text.replaceAll(part.trim(), '***'), line);
}
