import type { ProviderApis, SearchConfig } from '../../../config/config.ts'
import { SettingError } from '../../../lib/errors.ts'
import { unique } from '../../../lib/text.ts'
import type { Place } from '../../../report/source.ts'
import { PUBLISHER_IDS } from '../../statistics/registry.ts'
import type { BackEnd } from './back-end.ts'
import { createBrave } from './brave.ts'
import {
  createAnthropicSearch,
  createOpenAiSearch,
  PROVIDER_SEARCH_FEE,
} from './provider-search.ts'
import { createSearxng } from './searxng.ts'
import { createTavily } from './tavily.ts'
import { createWikipedia } from './wikipedia.ts'

interface Registration {
  create(config: SearchConfig): BackEnd
  isDefault(config: SearchConfig): boolean
  /** Its list price for a search, in US dollars. Free allowances are not taken off. */
  fee?: number
}

/** Only where nothing else searches the web, and pages may be read: it gives bare addresses. */
function usesProvider(id: keyof ProviderApis): Registration['isDefault'] {
  return ({ providers, fetch, tavily, brave, searxng }) =>
    providers.preferred === id &&
    (fetch.allowsPublic || fetch.hosts.length > 0) &&
    !(tavily.key || brave.key || searxng.url)
}

/** In the default order. */
const BACK_ENDS = new Map<string, Registration>([
  [
    'tavily',
    { create: createTavily, isDefault: (config) => config.tavily.key !== undefined, fee: 0.008 },
  ],
  [
    'brave',
    { create: createBrave, isDefault: (config) => config.brave.key !== undefined, fee: 0.005 },
  ],
  ['searxng', { create: createSearxng, isDefault: (config) => config.searxng.url !== undefined }],
  [
    'openai',
    { create: createOpenAiSearch, isDefault: usesProvider('openai'), fee: PROVIDER_SEARCH_FEE },
  ],
  [
    'anthropic',
    {
      create: createAnthropicSearch,
      isDefault: usesProvider('anthropic'),
      fee: PROVIDER_SEARCH_FEE,
    },
  ],
  ['wikipedia', { create: createWikipedia, isDefault: () => true }],
])

export const BACK_END_NAMES: readonly string[] = [...BACK_ENDS.keys()]

export function feeOf({ name }: Place): number {
  return BACK_ENDS.get(name.toLowerCase())?.fee ?? 0
}

export function chooseBackEnds(config: SearchConfig): BackEnd[] {
  const registrations = config.backEnds
    ? unique(config.backEnds)
        .filter((name) => !PUBLISHER_IDS.includes(name))
        .map(registrationOf)
    : [...BACK_ENDS.values()].filter(({ isDefault }) => isDefault(config))
  return registrations.map(({ create }) => create(config))
}

function registrationOf(name: string): Registration {
  const registration = BACK_ENDS.get(name)
  if (registration) return registration
  throw new SettingError(
    'RISET_SEARCH',
    `names an unknown back end, ${name}`,
    `Choose from ${[...BACK_END_NAMES, ...PUBLISHER_IDS].join(', ')}, or give only none`,
  )
}
