import { once } from 'node:events'
import { rm } from 'node:fs/promises'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { lock as lockFile } from 'proper-lockfile'

export type Lock = { release(): Promise<void> } | { heldBy: string }

const ANSWER_TIMEOUT_MS = 2000

/**
 * Locks a folder by listening on a socket in it. Unlike a lock file with a timeout, this cannot be
 * taken from a frozen holder, and it is free the moment that the holder dies.
 */
export async function lockFolder(folder: string, holder: string): Promise<Lock> {
  const path = join(folder, 'lock.sock')
  // Two processes that start together must not both find the socket dead and replace it.
  const endTurn = await lockFile(folder, {
    lockfilePath: join(folder, 'starting.lock'),
    stale: 5000,
    retries: { retries: 100, minTimeout: 100, maxTimeout: 100 },
  })
  try {
    const heldBy = await askHolder(path)
    if (heldBy !== undefined) return { heldBy }
    await rm(path, { force: true })
    const server = createServer((socket) => socket.on('error', () => socket.destroy()).end(holder))
    await once(server.listen(path), 'listening')
    return { release: async () => void (await once(server.close(), 'close')) }
  } finally {
    await endTurn()
  }
}

async function askHolder(path: string): Promise<string | undefined> {
  try {
    return await text(connect({ path, signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) }))
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    return code === 'ENOENT' || code === 'ECONNREFUSED' ? undefined : 'unknown'
  }
}
