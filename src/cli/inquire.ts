import { loadEnvironment, readConfig } from '../config/config.ts'
import { type Database, openDatabase } from '../db/database.ts'
import { askOwner } from '../db/embedded.ts'
import { type Closers, withClosers } from '../lib/closers.ts'
import { createPlainLog, type Log } from '../lib/log.ts'

type Inquiry = (database: Database, closers: Closers, log: Log) => Promise<string>

/**
 * Puts a question to the database, and returns the JSON of its answer. The embedded one is never
 * opened twice, so whichever process has it is asked instead.
 */
export async function inquire(question: string, answerHere: Inquiry): Promise<string> {
  const { storage, logLevel } = readConfig(loadEnvironment())
  const answered =
    storage.type === 'embedded' ? await askOwner(storage.folder, question) : undefined
  if (answered === '') throw new Error('The process that has the database is starting. Try again.')
  if (answered) return answered
  const log = createPlainLog(logLevel ?? 'warn')
  return withClosers(async (closers) => {
    const database = await openDatabase(storage, { role: 'terminal' }, closers, log)
    return answerHere(database, closers, log)
  })
}
