import type { SearchConfig } from '../../config/config.ts'
import { createBps } from './bps.ts'
import { createComtrade } from './comtrade.ts'
import type { Publisher } from './publisher.ts'
import { createWorldBank } from './world-bank.ts'

interface Registration {
  create(config: SearchConfig): Publisher
  isDefault(config: SearchConfig): boolean
}

const PUBLISHERS = new Map<string, Registration>([
  ['bps', { create: createBps, isDefault: (config) => config.bps.key !== undefined }],
  ['worldbank', { create: createWorldBank, isDefault: () => true }],
  ['comtrade', { create: createComtrade, isDefault: () => true }],
])

export const PUBLISHER_IDS: readonly string[] = [...PUBLISHERS.keys()]

/** Where `RISET_SEARCH` is a list, no host is asked that it does not name. */
export function choosePublishers(config: SearchConfig): Publisher[] {
  return [...PUBLISHERS]
    .filter(([id, { isDefault }]) => config.backEnds?.includes(id) ?? isDefault(config))
    .map(([, { create }]) => create(config))
}
