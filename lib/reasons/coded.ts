/** For each code, the function that words it. What that takes are the code's fields. */
export type Wordings = Record<string, (fields: never) => string>;

/** One of a table's codes, with its fields. */
export type Coded<Table extends Wordings> = {
  [Code in keyof Table]: { code: Code } & (Parameters<Table[Code]> extends [infer Fields] ? Fields : unknown);
}[keyof Table];

export function wordBy<Table extends Wordings>(table: Table, value: Coded<Table>): string {
  return (table[value.code] as (fields: unknown) => string)(value);
}
