import { subscribe } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { Socket } from 'node:net'
import { parentPort, workerData } from 'node:worker_threads'
import { PGlite } from '@electric-sql/pglite'
import { PGLiteSocketServer } from '@electric-sql/pglite-socket'

// PGlite blocks its thread for seconds when it opens, so it has one of its own.

export interface EmbeddedOptions {
  /** Undefined for a database that lives in memory. */
  folder: string | undefined
  socketPath: string
}

/** A kill during creation corrupts the folder, so it gets its name only when it is complete. */
async function create(folder: string): Promise<void> {
  const unfinished = `${folder}.new`
  await rm(unfinished, { recursive: true, force: true })
  await (await PGlite.create(unfinished)).close()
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

if (!parentPort) throw new Error('The embedded database runs only in a worker thread')
const { folder, socketPath }: EmbeddedOptions = workerData
if (folder && !existsSync(folder)) await create(folder)
const db = await PGlite.create(folder)
// The pool has one connection, but may open its next before the last is seen to be closed.
const server = new PGLiteSocketServer({ db, path: socketPath, maxConnections: 2 })
// The server does not hand out its sockets.
subscribe('net.server.socket', (message) => {
  const { socket }: { socket?: unknown } = Object(message)
  if (socket instanceof Socket) replyInOnePiece(socket)
})
await server.start()
parentPort.postMessage('ready')

await once(parentPort, 'message')
await server.stop()
await db.close()
parentPort.postMessage('closed')
