import { cpSync, mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { Duplex } from 'node:stream'
import { PGlite } from '@electric-sql/pglite'
import { inject, vi } from 'vitest'
import * as embedded from '../../src/db/embedded-postgres.ts'
import { TEMPLATE } from './template.ts'

// Starting PGlite costs more than most suites' queries, and waking its thread more than most
// queries. So a worker keeps one in its own thread, and lends it to one suite after another.

const FIRST_USER_OID = 16_384
const SHAPE = `select array(
  select concat_ws(' ', attrelid, attname, atttypid, attnotnull, atthasdef)
    from pg_attribute where attrelid >= ${FIRST_USER_OID}
  union all select oid::text from pg_constraint where oid >= ${FIRST_USER_OID}
  union all select oid::text from pg_trigger
  order by 1)::text as value`
const TABLES_OF_DATA = `select string_agg(oid::regclass::text, ', ') as value from pg_class
  where relkind = 'r' and oid >= ${FIRST_USER_OID}
  and oid::regclass::text !~ '^(kysely_migration|pgboss.version)'`
const loans = new Map()
const idle = []

const { startPostgres } = embedded

async function startOrBorrow(folder, ...rest) {
  const loan = loans.get(folder)
  if (!loan) return startPostgres(folder, ...rest)
  loan.kept ??= await emptyDatabase()
  await loan.kept.db.exec('rollback; deallocate all')
  return { address: { stream: () => connectTo(loan.kept.db) }, isUp: () => true }
}

/** Call before each start of a server: vitest restores spies after every file, and some tests do. */
export function honourLoans() {
  vi.spyOn(embedded, 'startPostgres').mockImplementation(startOrBorrow)
}

/** Has a kept database stand in for the one in `folder`, until the returned function is called. */
export function lendTo(folder) {
  const loan = {}
  loans.set(folder, loan)
  return () => {
    loans.delete(folder)
    if (loan.kept) idle.push(loan.kept)
  }
}

/**
 * Another process cannot reach a kept database, so a folder that no server has opened yet gets a
 * real one. If a server has, a command finds that server's data only by asking it while it runs.
 */
export function moveToDisk(folder) {
  if (!loans.has(folder) || loans.get(folder).kept) return
  loans.delete(folder)
  copyTemplate(folder)
}

function copyTemplate(folder) {
  cpSync(join(TEMPLATE, 'postgres'), folder, { recursive: true })
  return folder
}

const valueFrom = async (db, query) => (await db.query(query)).rows[0].value

async function emptyDatabase() {
  for (let kept = idle.pop(); kept; kept = idle.pop()) {
    const { db, shape } = kept
    await db.exec('rollback')
    // No suite may inherit another's changes to the tables themselves.
    if ((await valueFrom(db, SHAPE)) === shape) {
      await db.exec(`truncate ${await valueFrom(db, TABLES_OF_DATA)} restart identity cascade`)
      return kept
    }
    await db.close()
  }
  const db = await PGlite.create(copyTemplate(mkdtempSync(join(inject('scratch'), 'kept-'))))
  return { db, shape: await valueFrom(db, SHAPE) }
}

/** What `pg` needs of a socket. It writes one message of the protocol at a time. */
function connectTo(db) {
  function answer(messages, done) {
    const pieces = []
    const options = { syncToFs: false, onRawData: (piece) => pieces.push(Buffer.from(piece)) }
    // With nothing to sync, the answer is complete when the call returns.
    for (const { chunk } of messages) void db.execProtocolRawStream(chunk, options)
    socket.push(Buffer.concat(pieces))
    done()
  }
  const socket = new Duplex({
    read: () => undefined,
    // As with a real socket, timers and requests get their turn between a query and its answer.
    writev: (messages, done) => setImmediate(answer, messages, done),
    final(done) {
      socket.push(null)
      done()
    },
  })
  return Object.assign(socket, {
    ref: () => socket,
    unref: () => socket,
    setNoDelay: () => socket,
    connect: () => setImmediate(() => socket.emit('connect')),
  })
}
