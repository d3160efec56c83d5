import fs from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import { swallow } from '../base/debug.js';
import { attempt, errorCode, failureOf } from '../base/errors.js';

const { O_NONBLOCK, O_RDONLY, O_WRONLY } = fs.constants;
const CHUNK = 2 ** 16;
/** More than any pipe holds: what is beyond it comes from a process that outlived the tool. */
const DRAIN_LIMIT = 2 ** 21;

export const openFifo = (path: string): number => fs.openSync(path, O_RDONLY | O_NONBLOCK);

/** A way to write to `fd` on the main thread, which saves two wake-ups a chunk. Linux can open a pipe a second time. */
function neverBlocking(fd: number): number | undefined {
  return fs.fstatSync(fd).isFIFO()
    ? attempt(() => fs.openSync(`/proc/self/fd/${fd}`, O_WRONLY | O_NONBLOCK))
    : undefined;
}

/** Shows each chunk that comes through a FIFO to `observe`, and passes it on to the descriptor `target`. */
export class Tap {
  private quickFd: number | undefined;
  private readonly buffer = Buffer.allocUnsafe(CHUNK);
  private socket!: Socket;
  private writing = Promise.resolve();
  private isFinishing = false;

  constructor(
    private readonly readFd: number,
    private readonly target: number,
    private readonly observe: (chunk: Buffer) => void,
    private readonly onReaderGone?: () => void,
  ) {}

  listen(): void {
    this.quickFd = neverBlocking(this.target);
    const callback = (length: number): boolean => {
      const rest = this.pass(length);
      if (rest) this.writing = rest.then(() => void (this.isFinishing || this.socket.resume()));
      return rest === undefined;
    };
    const options = { fd: this.readFd, readable: true, writable: false, onread: { buffer: this.buffer, callback } };
    this.socket = new Socket(options as SocketConstructorOpts).on('error', swallow);
  }

  /** Gives a promise only if the reader could not take the whole chunk at once. */
  private pass(length: number): Promise<void> | undefined {
    const { target, quickFd, buffer } = this;
    const written = (quickFd !== undefined && attempt(() => fs.writeSync(quickFd, buffer, 0, length))) || 0;
    const rest = written < length ? this.writeSlowly(target, buffer.subarray(written, length)) : undefined;
    attempt(() => this.observe(buffer.subarray(0, length)));
    return rest;
  }

  /** Off the main thread, so that a stalled reader delays no signal. */
  private writeSlowly(target: number, bytes: Buffer): Promise<void> {
    return new Promise((resolve) => {
      fs.write(target, bytes, (error, count) => {
        if (errorCode(error) === 'EAGAIN') return void setTimeout(() => resolve(this.writeSlowly(target, bytes)), 1);
        // The reader has gone. Closing this end gives the tool the SIGPIPE that it would have had.
        if (error) {
          this.socket.destroy();
          this.onReaderGone?.();
        }
        resolve(!error && count < bytes.length ? this.writeSlowly(target, bytes.subarray(count)) : undefined);
      });
    });
  }

  /** Passes on what the tool left in the pipe. Resolves to whether something that it left running may write more. */
  async drain(): Promise<boolean> {
    this.isFinishing = true;
    this.socket.pause();
    await this.writing;
    for (let drained = 0; !this.socket.destroyed;) {
      let length = 0;
      if (drained >= DRAIN_LIMIT || failureOf(() => (length = fs.readSync(this.readFd, this.buffer)))) return true;
      if (length === 0) break;
      drained += length;
      await this.pass(length);
    }
    return false;
  }

  close(): void {
    this.socket.destroy();
    if (this.quickFd !== undefined) fs.closeSync(this.quickFd);
  }
}
