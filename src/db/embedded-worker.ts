import { subscribe } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { Socket } from 'node:net'
import { parentPort, workerData } from 'node:worker_threads'
import { PGlite } from '@electric-sql/pglite'
import { PGLiteSocketServer } from '@electric-sql/pglite-socket'
import { messageOf } from '../lib/errors.ts'
import { durablyIn, startParams, syncParents, syncTree } from './embedded-disk.ts'
import { readEmptyDatabase } from './embedded-empty.ts'

// PGlite blocks its thread for seconds when it opens, so it has one of its own.

export interface EmbeddedOptions {
  /** Undefined for a database that lives in memory. */
  folder: string | undefined
  socketPath: string
}

/** The thread's first message. It sends the second kind also later, and then ends. */
export type Status = { type: 'ready' } | { type: 'failed'; cause: string }

/** The exit status with which Postgres hands an ordinary error back to PGlite. */
const QUERY_FAILED = 100
const FATAL_LINE = /^[\d-]+ [\d:.]+ \S+ \[\d+\] (?:FATAL|PANIC): +(.*)/

let lastWords: string | undefined

/** What Postgres throws as it dies says nothing. Its log has the cause. */
function onStderr(line: string): boolean {
  lastWords = FATAL_LINE.exec(line)?.[1] ?? lastWords
  return false
}

function fail(error: unknown): never {
  parentPort?.postMessage({ type: 'failed', cause: lastWords ?? messageOf(error) } satisfies Status)
  // It ends this thread only, and no `catch` of PGlite's can stop it.
  process.exit(1)
}

/**
 * When Postgres dies, as on a full disk, PGlite swallows the exception and calls it again. It then
 * spins for ever, or answers as if the statement had worked.
 */
function failWithPostgres(db: PGlite): void {
  const step = db.Module._PostgresMainLoopOnce
  db.Module._PostgresMainLoopOnce = () => {
    try {
      step()
    } catch (error) {
      if (Object(error).status === QUERY_FAILED) throw error
      fail(error)
    }
  }
  // After any exception from here, the socket server takes no more queries.
  const execute = db.execProtocolRawSync.bind(db)
  db.execProtocolRawSync = (message) => {
    try {
      return execute(message)
    } catch (error) {
      return fail(error)
    }
  }
}

async function open(folder: string | undefined): Promise<PGlite> {
  if (!folder) return openEmpty()
  if (!existsSync(folder)) await create(folder)
  await syncParents(folder)
  return PGlite.create({ ...durablyIn(folder), onStderr })
}

async function openEmpty(dataDir?: string): Promise<PGlite> {
  const loadDataDir = await readEmptyDatabase()
  return PGlite.create({ dataDir, loadDataDir, startParams: startParams(), onStderr })
}

/** A kill during creation corrupts the folder, so it gets its name only when it is complete. */
async function create(folder: string): Promise<void> {
  const unfinished = `${folder}.new`
  await rm(unfinished, { recursive: true, force: true })
  await (await openEmpty(unfinished)).close()
  await syncTree(unfinished)
  await rename(unfinished, folder)
}

/** The server writes a query's reply in about five pieces, and each would wake the other thread. */
function replyInOnePiece(socket: Socket): void {
  socket.on('data', () => {
    socket.cork()
    // The server answers in an immediate of its own.
    setImmediate(() => setImmediate(() => socket.uncork()))
  })
}

/**
 * The server copies all that it has of a message whenever 64 KB more arrive, which for a large document
 * takes seconds. So what follows the first megabyte is handed to it together, once the sender pauses.
 */
function gatherLongMessages(socket: Socket): void {
  const [longBytes, pauseMs] = [1024 * 1024, 10]
  const push = socket.push.bind(socket)
  const held: Buffer[] = []
  let [answered, unanswered] = [0, 0]
  let pause: NodeJS.Timeout | undefined
  const release = (): boolean => held.length > 0 && push(Buffer.concat(held.splice(0)))
  socket.push = (chunk: Buffer | null): boolean => {
    clearTimeout(pause)
    if (socket.bytesWritten !== answered) [answered, unanswered] = [socket.bytesWritten, 0]
    unanswered += chunk?.length ?? 0
    if (!chunk || unanswered < longBytes) {
      release()
      return push(chunk)
    }
    held.push(chunk)
    pause = setTimeout(release, pauseMs)
    return true
  }
}

if (!parentPort) throw new Error('The embedded database runs only in a worker thread')
const { folder, socketPath }: EmbeddedOptions = workerData
const db = await open(folder).catch(fail)
failWithPostgres(db)
// The pool has one connection, but may open its next before the last is seen to be closed.
const server = new PGLiteSocketServer({ db, path: socketPath, maxConnections: 2 })
// The server does not hand out its sockets.
subscribe('net.server.socket', (message) => {
  const { socket }: { socket?: unknown } = Object(message)
  if (!(socket instanceof Socket)) return
  replyInOnePiece(socket)
  gatherLongMessages(socket)
})
await server.start()
parentPort.postMessage({ type: 'ready' } satisfies Status)

await once(parentPort, 'message')
await server.stop()
await db.close()
process.exit(0)
