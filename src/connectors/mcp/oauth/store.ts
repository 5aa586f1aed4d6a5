import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { StorageConfig } from '../../../config/config.ts'
import type { Database } from '../../../db/database.ts'
import type { Answerer } from '../../../db/lock.ts'
import type { Db } from '../../../db/schema.ts'
import { SIGN_IN_QUERIES } from '../../../db/tables/sign-ins.ts'
import { startUp } from '../../../lib/closers.ts'
import { codeOf } from '../../../lib/errors.ts'
import type { Log } from '../../../lib/log.ts'

type Queries = typeof SIGN_IN_QUERIES
type Name = keyof Queries

/** Runs a query on the sign-ins, wherever the database is. */
export type Query = <One extends Name>(
  name: One,
  given: Parameters<Queries[One]>[1],
) => Promise<Awaited<ReturnType<Queries[One]>>>

export interface Store {
  query: Query
  close(): Promise<void>
}

interface Opened {
  db: Db
  close(): Promise<void>
}

const PREFIX = 'sign-ins '
const NO_SUCH_TABLE = '42P01'
const RETRY_MS = 200
const MAX_TRIES = 75

/** For a process that has opened a database, which may be a temporary one. */
export function storeBeside(
  { db, isTemporary }: Database,
  storage: StorageConfig,
  log: Log,
): Store {
  return isTemporary
    ? openStore(storage, log)
    : { query: queryOn(db), close: async () => undefined }
}

export function queryOn(db: Db): Query {
  return async (name, given) => {
    try {
      return (await SIGN_IN_QUERIES[name](db, given as never)) as never
    } catch (error) {
      // A database that is not migrated yet has no sign-ins.
      if (name === 'find' && codeOf(error) === NO_SUCH_TABLE) return null as never
      throw error
    }
  }
}

/** Lets other processes reach the sign-ins, while this one has the embedded database. */
export function answeringSignIns(db: Db, otherwise: Answerer): Answerer {
  return async (question) => {
    if (!question.startsWith(PREFIX)) return otherwise(question)
    const [name, given]: [Name, never] = JSON.parse(question.slice(PREFIX.length))
    return JSON.stringify(await queryOn(db)(name, given))
  }
}

/**
 * For a process without the database. It asks whichever has the embedded one, or else opens the
 * database until it is closed. It never takes a temporary one, where a token would be lost.
 */
export function openStore(storage: StorageConfig, log: Log, { mayCreate = false } = {}): Store {
  let opening: Promise<Opened | undefined> | undefined
  let isClosed = false

  async function open(): Promise<Opened | undefined> {
    const [{ connectDatabase, openDatabase }, { answerInquiry }] = await Promise.all([
      import('../../../db/database.ts'),
      import('../../../research/inquiry.ts'),
    ])
    let answer: Answerer = async () => ''
    const opener = { role: 'terminal', answer: (question: string) => answer(question) } as const
    const { db, isTemporary, close } = await startUp((closers) =>
      (mayCreate ? openDatabase : connectDatabase)(storage, opener, closers, log),
    )
    if (isTemporary) return void (await close())
    // A signal needs an inbox, so its sender is told to try again.
    answer = answeringSignIns(db, async (question) =>
      question.startsWith('{') ? '' : answerInquiry(db, question),
    )
    return { db, close }
  }

  async function ownDatabase(): Promise<Db | undefined> {
    if (isClosed) throw new Error('Riset is closing')
    opening ??= open()
    const attempt = opening
    let opened: Opened | undefined
    try {
      opened = await attempt
      return opened?.db
    } finally {
      if (!opened && opening === attempt) opening = undefined
    }
  }

  const query: Query = async (name, given) => {
    const { askOwner } = await import('../../../db/embedded.ts')
    for (let tries = 0; tries < MAX_TRIES; tries += 1) {
      let answered: string | undefined
      if (storage.type === 'embedded' && !opening) {
        answered = await askOwner(storage.folder, PREFIX + JSON.stringify([name, given]))
        const isAbsent = answered === undefined && !existsSync(join(storage.folder, 'postgres'))
        if (isAbsent && name === 'find' && !mayCreate) return null
      }
      if (answered) return JSON.parse(answered)
      // The empty answer comes from a process that is starting.
      const db = answered === undefined && (await ownDatabase())
      if (db) return queryOn(db)(name, given)
      await sleep(RETRY_MS)
    }
    throw new Error('The process that has the database does not answer. Restart it, and try again.')
  }

  async function close(): Promise<void> {
    isClosed = true
    // Whoever asked has been told why it did not open.
    await (await opening?.catch(() => undefined))?.close()
  }

  return { query, close }
}
