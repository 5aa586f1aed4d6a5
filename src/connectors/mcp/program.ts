import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  type JSONRPCMessage,
  ReadBuffer,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client'
import {
  getDefaultEnvironment,
  type StdioServerParameters,
} from '@modelcontextprotocol/client/stdio'
import { endsWithin } from '../../lib/closers.ts'

// The SDK's transport ends only the process that it started. Behind a wrapper such as `npx` the
// server itself would live on, and its pipes would keep Riset from exiting.

/** After its input has ended, and after each signal. */
const GRACE_MS = 1000

const groups = new Set<number>()

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal)
  } catch {
    // All of it has ended.
  }
}

/** An exit that closes nothing must not leave them running. */
function endGroups(): void {
  for (const pid of groups) signalGroup(pid, 'SIGKILL')
}

/** A terminal's signals do not reach other groups, and one that ends Riset brings no `exit` event. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return
  endGroups()
  process.off(signal, onSignal)
  process.kill(process.pid, signal)
}

function adopt(pid: number): void {
  if (!process.listeners('exit').includes(endGroups)) {
    process.on('exit', endGroups)
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
      process.prependListener(signal, onSignal)
  }
  groups.add(pid)
}

/** A server on stdio, in a process group of its own. The SDK knows stdio by `pid` and `stderr`. */
export class ProgramTransport implements Transport {
  onclose: Transport['onclose']
  onerror: Transport['onerror']
  onmessage: Transport['onmessage']
  readonly pid: number | undefined
  readonly stderr: ChildProcessWithoutNullStreams['stderr']
  readonly #child: ChildProcessWithoutNullStreams
  readonly #buffer: ReadBuffer
  readonly #spawned: Promise<unknown>
  readonly #ended: Promise<unknown>
  #closing: Promise<void> | undefined

  constructor({ command, args = [], env, cwd, maxBufferSize }: StdioServerParameters) {
    const environment = { ...getDefaultEnvironment(), ...env }
    const child = spawn(command, args, { env: environment, cwd, detached: true })
    this.#child = child
    this.pid = child.pid
    this.stderr = child.stderr
    this.#buffer = new ReadBuffer({ maxBufferSize })
    this.#spawned = once(child, 'spawn')
    this.#spawned.catch(() => undefined)
    this.#ended = new Promise((resolve) => child.once('close', resolve))
    if (child.pid) adopt(child.pid)
  }

  async start(): Promise<void> {
    await this.#spawned
    const child = this.#child
    for (const emitter of [child, child.stdin, child.stdout])
      emitter.on('error', (error: Error) => this.onerror?.(error))
    child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk))
    void this.#ended.then(() => {
      void this.close()
      this.onclose?.()
    })
  }

  /** A failed write is reported to `onerror`, and the program's end says more than it does. */
  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve) => {
      this.#child.stdin.write(serializeMessage(message), () => resolve())
    })
  }

  close(): Promise<void> {
    this.#closing ??= this.#end()
    return this.#closing
  }

  async #end(): Promise<void> {
    const { pid, stdin, stdout, stderr } = this.#child
    if (!pid) return
    stdin.end()
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      await endsWithin(this.#ended, GRACE_MS)
      signalGroup(pid, signal)
    }
    groups.delete(pid)
    // A process that has left the group may still hold them.
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy()
    await endsWithin(this.#ended, GRACE_MS)
  }

  #receive(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk)
    } catch (error) {
      this.onerror?.(error as Error)
      this.#child.stdout.destroy()
      void this.close()
      return
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage()
        if (!message) return
        this.onmessage?.(message)
      } catch (error) {
        this.onerror?.(error as Error)
      }
    }
  }
}
