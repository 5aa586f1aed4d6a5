import type { SignalProvider } from '../provider.ts'
import { ownWatchOptions, type Topic, topicsOf } from '../repository/options.ts'
import type { RepositoryEvent } from '../repository/payloads.ts'

/** The topics under which changes are polled. Deployments are among `ci`. */
const POLLED: Topic[] = ['ci', 'pulls', 'releases']

/** A webhook brings every change. A poll brings no push, and only the topics that are watched. */
export const gitHubChanges: SignalProvider<RepositoryEvent>['changes'] = {
  includes: (event) =>
    event.type === 'run'
      ? event.environment !== undefined && event.change !== 'cancelled'
      : event.type === 'push' || event.type === 'release' || event.change === 'merged',
  rankOf(event) {
    if (event.type === 'run') return event.change === 'failed' ? 3 : 2
    if (event.type === 'release') return 2
    return event.type === 'push' ? 0 : 1
  },
  textOf: (event) => (event.type === 'run' ? event.description : undefined),
  missed({ heardAt, providerErrors }, { watchOptions }, { record }) {
    if (heardAt) return []
    const topics = topicsOf(ownWatchOptions(watchOptions))
    const unread = POLLED.filter((topic) => !topics.includes(topic) || providerErrors[topic])
    return [
      record.onlyPolled(unread.join(', ')),
      ...(providerErrors.failedPolls ? [record.pollFailing] : []),
    ]
  },
}
