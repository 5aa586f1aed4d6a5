import { destination, type Logger, pino } from 'pino'
import { oneLine } from './text.ts'

export type Log = Logger

/** Logs go to stderr, which leaves stdout to reports. */
export function createLog(level: string): Log {
  return pino({ level }, destination({ dest: 2, sync: true }))
}

/** For a person at a terminal: only what each line says. */
export function createPlainLog(level: string): Log {
  const write = (line: string): void => {
    const { msg, err }: { msg: string; err?: { message: string } } = JSON.parse(line)
    console.error(`riset: ${oneLine(err ? `${msg}: ${err.message}` : msg)}`)
  }
  return pino({ level }, { write })
}
