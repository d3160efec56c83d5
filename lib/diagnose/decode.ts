import iconv from 'iconv-lite';
import { detect } from 'jschardet';

/** A saved log's text. Windows tools write UTF-16; in every other encoding the words that matter are ASCII. */
export async function* decodeLog(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  for await (const chunk of chunks) {
    decoder ??= iconv.getDecoder(detect(chunk).encoding?.match(/^utf-16.*/i)?.[0] ?? 'utf-8');
    yield decoder.write(chunk);
  }
}
