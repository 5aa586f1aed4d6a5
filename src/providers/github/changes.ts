import type { SignalProvider } from '../provider.ts'
import { ownWatchOptions, type Topic, topicsOf } from '../repository/options.ts'

/** The topics under which changes are polled. */
const POLLED: Topic[] = ['pulls', 'releases']

/** A webhook brings every change. A poll brings no push, and only the topics that are watched. */
export const gitHubChanges: SignalProvider['changes'] = {
  kinds: [
    { type: 'deployment' },
    { type: 'pull', change: 'merged' },
    { type: 'push' },
    { type: 'release' },
  ],
  missed({ details: { name }, heardAt, providerErrors }, { watchOptions }, { record }) {
    if (heardAt) return []
    const topics = topicsOf(ownWatchOptions(watchOptions))
    const unread = POLLED.filter((topic) => !topics.includes(topic) || providerErrors[topic])
    return [
      record.onlyPolled(name, unread.join(', ')),
      ...(providerErrors.failedPolls ? [record.pollFailing(name)] : []),
    ]
  },
}
