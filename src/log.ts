import { destination, type Logger, pino } from 'pino'

export type Log = Logger

/** Logs go to stderr, which leaves stdout to reports. */
export function createLog(level: string): Log {
  return pino({ level }, destination({ dest: 2, sync: true }))
}
