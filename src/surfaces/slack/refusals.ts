import { LRUCache } from 'lru-cache'
import type { Log } from '../../lib/log.ts'

/** What Riset can do without, and an older install or a workspace's plan may lack. */
export type Extra = 'tables' | 'feedback' | 'sessions' | 'stop-button' | 'prompts'

/** The extras that Slack has lately refused, so that each costs one failed call and one line of the log. */
export interface Refusals {
  has(extra: Extra): boolean
  add(extra: Extra, code: string): void
}

/** Refusals of a feature, as opposed to what was done with it. */
export const UNAVAILABLE = /^(?:missing_scope|unknown_method|feature_(?:disabled|not_enabled))$/

const REMEMBER_MS = 60 * 60 * 1000

export function createRefusals(log: Log): Refusals {
  const refused = new LRUCache<Extra, string>({ max: 10, ttl: REMEMBER_MS })
  return {
    has: (extra) => refused.has(extra),
    add(extra, code) {
      if (refused.has(extra)) return
      refused.set(extra, code)
      log.warn({ what: extra, code }, 'Slack refused a feature, so Riset does without it')
    },
  }
}
