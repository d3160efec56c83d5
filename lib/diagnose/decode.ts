/** A saved log's text. Windows tools write UTF-16; in every other encoding the words that matter are ASCII. */
export async function* decodeLog(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    const start = chunk.toString('hex', 0, 2);
    decoder ??= new TextDecoder(
      /^(fffe|..00)/.test(start) ? 'utf-16le' : /^(feff|00)/.test(start) ? 'utf-16be' : 'utf-8',
    );
    yield decoder.decode(chunk, { stream: true });
  }
}
