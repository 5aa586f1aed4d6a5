import { LRUCache } from 'lru-cache'
import type { Log } from '../../lib/log.ts'

/** What Riset can do without, and an older install or a workspace's plan may lack. */
export type Extra = 'tables' | 'feedback' | 'sessions' | 'stop-button' | 'prompts'

/** The extras that Slack has lately refused, so that each costs one failed call and one line of the log. */
export interface Refusals {
  has(extra: Extra): boolean
  add(extra: Extra, code: string): void
  /** For a refusal that may be one message's fault. It counts once several come in a row. */
  suspect(extra: Extra, code: string): void
  wasTaken(extra: Extra): void
}

/** Refusals of a feature, as opposed to what was done with it. */
export const UNAVAILABLE = /^(?:missing_scope|unknown_method|feature_(?:disabled|not_enabled))$/

const REFUSALS_IN_A_ROW = 3
const REMEMBER_MS = 60 * 60 * 1000

export function createRefusals(log: Log): Refusals {
  const refused = new LRUCache<Extra, string>({ max: 10, ttl: REMEMBER_MS })
  const inRow = new Map<Extra, number>()

  function add(extra: Extra, code: string): void {
    if (refused.has(extra)) return
    refused.set(extra, code)
    log.warn({ what: extra, code }, 'Slack refused a feature, so Riset does without it')
  }

  return {
    has: (extra) => refused.has(extra),
    add,
    suspect(extra, code) {
      const count = (inRow.get(extra) ?? 0) + 1
      inRow.set(extra, count)
      if (count >= REFUSALS_IN_A_ROW) add(extra, code)
    },
    wasTaken: (extra) => void inRow.delete(extra),
  }
}
