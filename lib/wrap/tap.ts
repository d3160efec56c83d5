import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import { attempt, errorCode } from '../base/errors.js';

const { O_NONBLOCK, O_RDONLY, O_WRONLY } = fs.constants;
const CHUNK = 2 ** 16;
/** More than any pipe holds: what is beyond it comes from a process that outlived the tool. */
const DRAIN_LIMIT = 2 ** 21;

/** Node's own pipes are socket pairs, which Codex breaks, and on which `>/dev/stderr` fails. A FIFO is a real pipe. */
export function makeFifos(paths: readonly string[]): boolean {
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
  return spawnSync('mkfifo', paths, { env, stdio: 'ignore' }).status === 0;
}

/** Shows each chunk that comes through a FIFO to `observe`, and passes it on to the descriptor `target`. */
export class Tap {
  readonly writeFd: number;
  private readonly readFd: number;
  private readonly buffer = Buffer.allocUnsafe(CHUNK);
  private readonly socket: Socket;
  private writing = Promise.resolve();
  private isFinishing = false;

  constructor(
    fifo: string,
    private readonly target: number | undefined,
    private readonly observe: (chunk: Buffer) => void,
  ) {
    this.readFd = fs.openSync(fifo, O_RDONLY | O_NONBLOCK);
    this.writeFd = fs.openSync(fifo, O_WRONLY);
    const callback = (length: number): boolean => {
      this.writing = this.pass(length).then(() => void (this.isFinishing || this.socket.resume()));
      return false;
    };
    const options = { fd: this.readFd, readable: true, writable: false, onread: { buffer: this.buffer, callback } };
    this.socket = new Socket(options as SocketConstructorOpts).on('error', () => {});
  }

  /** The write runs off the main thread, so a stalled reader delays no signal, and the scan costs no time of its own. */
  private pass(length: number): Promise<void> {
    const { target, buffer } = this;
    const written = new Promise<void>((resolve) => {
      const writeFrom = (offset: number): void => {
        if (target === undefined || offset >= length) return resolve();
        fs.write(target, buffer, offset, length - offset, null, (error, count) => {
          if (!error) return writeFrom(offset + count);
          if (errorCode(error) === 'EAGAIN') return void setTimeout(writeFrom, 1, offset);
          // The reader has gone. Closing this end gives the tool the SIGPIPE that it would have had.
          this.socket.destroy();
          resolve();
        });
      };
      writeFrom(0);
    });
    attempt(() => this.observe(buffer.subarray(0, length)));
    return written;
  }

  /** Passes on what the tool left in the pipe, without waiting for anything that it left running. */
  async finish(): Promise<void> {
    this.isFinishing = true;
    this.socket.pause();
    await this.writing;
    fs.closeSync(this.writeFd);
    for (let drained = 0; !this.socket.destroyed;) {
      const length = drained < DRAIN_LIMIT ? attempt(() => fs.readSync(this.readFd, this.buffer)) : undefined;
      if (length === undefined) this.handOver();
      if (!length) break;
      drained += length;
      await this.pass(length);
    }
    this.socket.destroy();
  }

  /** A background process still holds the pipe, and would die of SIGPIPE if nobody read on. */
  private handOver(): void {
    spawn('cat', { stdio: [this.readFd, this.target ?? 'ignore', 'ignore'] })
      .on('error', () => {})
      .unref();
  }
}
