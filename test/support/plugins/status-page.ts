import { z } from 'zod'
import { cleanBody, cleanName } from '../../../src/providers/clean.ts'
import { eventKind, writeUp } from '../../../src/providers/event-kind.ts'
import {
  type ProviderPlugin,
  type SignalProvider,
  Unavailable,
} from '../../../src/providers/provider.ts'
import type { Envelope } from '../../../src/report/event.ts'

interface Incident extends Envelope {
  text: string
}

const incidents = z.array(
  z.object({ id: z.int(), at: z.iso.datetime(), title: z.string(), text: z.string() }),
)

export const statusPage = (site: string): SignalProvider<Incident> => ({
  id: 'status',

  parseTarget(text) {
    const [, name, rest = ''] = /^(status:\w+)(?: (.*))?$/.exec(text) ?? []
    return name ? { target: { name }, rest } : undefined
  },

  plan: async ({ name }, { watchOptions }) => ({
    watchTarget: { details: { id: name.slice('status:'.length), name, isPrivate: false } },
    watchOptions,
    lines: [`Watching ${name} for incidents.`],
  }),

  poller: {
    intervalMs: 60_000,
    patienceWith: () => 3,
    async poll(watchTarget, _asked, signal) {
      const response = await fetch(`${site}/${watchTarget.id}.json`, { signal })
      if (!response.ok) throw new Unavailable('site-down')
      const events = incidents.parse(await response.json()).map(({ id, at, title, text }) => ({
        key: `${id}`,
        subject: `${id}`,
        at,
        title: cleanName(title),
        url: `${site}/incidents/${id}`,
        text: cleanBody(text),
      }))
      return { watchTarget, events, cursor: null, providerErrors: {}, malformed: [] }
    },
  },

  react: () => ({ trigger: { kind: 'incident' } }),

  describe: ({ title }, { name }) => ({
    mark: 'alert',
    headline: `Incident: ${title}`,
    topic: `An incident in ${name}`,
  }),

  evidence({ stored: { event } }) {
    const source = { location: event.url ?? site, title: event.title }
    const excerpts = [{ source, text: event.text }]
    return { groups: [{ label: 'The incident', excerpts }], caveats: [] }
  },
})

const incident = eventKind({
  lead: (run, conversation) => writeUp(run, conversation),
  limits: {
    calls: { supervisor: 3, penulis: 4, penyunting: 4, observer: 1 },
    quotes: 1,
    form: 'This is a note on an incident. Say in "answer" what is affected, and give no sections.',
  },
})

export const statusProvider = (site: string): ProviderPlugin => ({
  open: () => statusPage(site),
  feature: { runKinds: { incident } },
})
