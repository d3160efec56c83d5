import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import { swallow } from '../base/debug.js';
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

/** A way to write to `fd` on the main thread, which saves two wake-ups a chunk. Linux can open a pipe a second time. */
function neverBlocking(fd: number): number | undefined {
  const stats = fs.fstatSync(fd);
  if (stats.isFile()) return fd;
  return stats.isFIFO() ? attempt(() => fs.openSync(`/proc/self/fd/${fd}`, O_WRONLY | O_NONBLOCK)) : undefined;
}

/** Shows each chunk that comes through a FIFO to `observe`, and passes it on to the descriptor `target`. */
export class Tap {
  readonly writeFd: number;
  private readonly readFd: number;
  private quickFd: number | undefined;
  private readonly buffer = Buffer.allocUnsafe(CHUNK);
  private socket!: Socket;
  private writing = Promise.resolve();
  private isFinishing = false;

  constructor(
    fifo: string,
    private readonly target: number | undefined,
    private readonly observe: (chunk: Buffer) => void,
  ) {
    this.readFd = fs.openSync(fifo, O_RDONLY | O_NONBLOCK);
    this.writeFd = fs.openSync(fifo, O_WRONLY);
  }

  /** Called once the tool has started, so that the tool does not wait for this. */
  listen(): void {
    this.quickFd = this.target === undefined ? undefined : neverBlocking(this.target);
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
    const rest =
      target !== undefined && written < length ? this.writeSlowly(target, buffer.subarray(written, length)) : undefined;
    attempt(() => this.observe(buffer.subarray(0, length)));
    return rest;
  }

  /** Off the main thread, so that a stalled reader delays no signal. */
  private writeSlowly(target: number, bytes: Buffer): Promise<void> {
    return new Promise((resolve) => {
      fs.write(target, bytes, (error, count) => {
        if (errorCode(error) === 'EAGAIN') return void setTimeout(() => resolve(this.writeSlowly(target, bytes)), 1);
        // The reader has gone. Closing this end gives the tool the SIGPIPE that it would have had.
        if (error) this.socket.destroy();
        resolve(!error && count < bytes.length ? this.writeSlowly(target, bytes.subarray(count)) : undefined);
      });
    });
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
    if (this.quickFd !== undefined && this.quickFd !== this.target) fs.closeSync(this.quickFd);
  }

  /** A background process still holds the pipe, and would die of SIGPIPE if nobody read on. */
  private handOver(): void {
    spawn('cat', { stdio: [this.readFd, this.target ?? 'ignore', 'ignore'] })
      .on('error', swallow)
      .unref();
  }
}
