import { once } from 'node:events'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import type { PoolConfig } from 'pg'
import type { Closers } from '../closers.ts'
import { messageOf } from '../errors.ts'
import { badSetting } from '../settings.ts'
import type { EmbeddedOptions } from './embedded-worker.ts'

// A worker cannot run TypeScript on every supported Node, so src/ too starts the compiled file.
const WORKER = new URL('../../dist/db/embedded-worker.js', import.meta.url)
const PORT = 5432

/** Runs PGlite on a folder, or else in memory, and says where it listens. */
export async function startPostgres(
  folder: string | undefined,
  socketFolder: string,
  closers: Closers,
): Promise<PoolConfig> {
  const workerData: EmbeddedOptions = { folder, socketPath: join(socketFolder, `.s.PGSQL.${PORT}`) }
  const worker = new Worker(WORKER, { workerData, execArgv: [] })
  await once(worker, 'message').catch((error: unknown) => {
    throw badSetting('RISET_DATA_DIR', `holds no usable database (${messageOf(error)})`, error)
  })
  closers.add(async () => {
    worker.postMessage('close')
    await once(worker, 'message')
    await worker.terminate()
  })
  return { host: socketFolder, port: PORT }
}
