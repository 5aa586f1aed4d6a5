import type { Tally } from '../db/tables/notifications.ts'
import type { WatchTarget } from '../db/tables/watch-targets.ts'
import type { Language } from '../i18n/language.ts'
import { timeOf } from '../lib/text.ts'
import type { Envelope } from '../report/event.ts'
import type { WatchOptions } from '../report/watch.ts'
import type { Description, Found, SignalProvider, Webhook } from './provider.ts'
import { unwrap } from './target.ts'

/** A target, and the provider whose it is. */
export interface Claimed extends Found {
  provider: SignalProvider
}

export interface Providers {
  of(watchTarget: Pick<WatchTarget, 'provider'>): SignalProvider
  /** The first provider that knows the target gets it. */
  targetIn(text: string): Claimed | undefined
  describe(event: Envelope, watchTarget: WatchTarget, language: Language): Required<Description>
  /** What would follow `watch` to ask for it again. */
  commandOf(
    watchTarget: Pick<WatchTarget, 'provider' | 'details'>,
    watchOptions: WatchOptions,
  ): string
  /** A line for each count, such as "Issue opened: 2". */
  countsOf(tally: Tally, watchTarget: WatchTarget, language: Language): string[]
  webhooks: Record<string, Webhook>
}

/** What it stored can still be listed and unwatched. Nothing is announced, and nothing private shown. */
const UNREGISTERED: Omit<SignalProvider, 'id'> = {
  needsListing: true,
  parseTarget: () => undefined,
  plan: () => Promise.reject(new Error('That provider is not registered')),
  react: () => ({}),
  describe: ({ title }, { name }) => ({ headline: title, topic: name }),
  evidence: () => ({ groups: [], caveats: [] }),
}

export function registerProviders(all: SignalProvider[]): Providers {
  const twin = all.find((one) => one !== all.find(({ id }) => id === one.id))
  if (twin) throw new Error(`Two providers are named “${twin.id}”`)
  const of: Providers['of'] = ({ provider }) =>
    all.find(({ id }) => id === provider) ?? { ...UNREGISTERED, id: provider }
  return {
    of,
    webhooks: Object.fromEntries(all.flatMap(({ webhooks = {} }) => Object.entries(webhooks))),
    commandOf(watchTarget, watchOptions) {
      const { only, instruction } = watchOptions
      const options =
        of(watchTarget).writeOptions?.(watchOptions) ?? (instruction ? `"${instruction}"` : '')
      return `${watchTarget.details.name}${only ? `#${only.number}` : ''} ${options}`.trim()
    },
    countsOf: (tally, watchTarget, language) =>
      tally.map(({ count, ...kind }) => {
        const name =
          of(watchTarget).nameOfCount?.(kind, language) ?? [kind.type, kind.change].join(' ').trim()
        return `${name || watchTarget.details.name}: ${count}`
      }),
    targetIn(text) {
      for (const provider of all) {
        const found = provider.parseTarget(unwrap(text))
        if (found) return { ...found, provider }
      }
      return undefined
    },
    describe(event, watchTarget, language) {
      const given = of(watchTarget).describe(event, watchTarget.details, language)
      const { headline, topic, mark = 'news', details = watchTarget.details.name } = given
      const { signal = `${headline}\n${details}`, entry = `${timeOf(event.at)} · ${headline}` } =
        given
      const { state = entry, times = [event.at] } = given
      return { headline, topic, mark, details, signal, entry, state, times }
    },
  }
}
