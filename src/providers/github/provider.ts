import type { GitHubConfig } from '../../config/config.ts'
import type { TargetDetails } from '../../report/watch.ts'
import type { Poller } from '../provider.ts'
import type { RepositoryEvent } from '../repository/payloads.ts'
import type { RepositoryReader } from '../repository/reader.ts'
import { type Connect, createConnect } from './api.ts'
import { commitHistory } from './commits.ts'
import { examine } from './examine.ts'
import { readChanges, readFile } from './files.ts'
import { type FoundNumbered, findNumbered, findRepository } from './find.ts'
import { createLocate } from './locate.ts'
import { createPoller } from './poller.ts'
import { createReceiver, type Receiver } from './webhook.ts'

export interface GitHub extends Required<RepositoryReader> {
  poller: Poller
  connect: Connect
  /** The host that links to its pages have. */
  host: string
  /** Follows a rename. Throws `Unavailable`. */
  findRepository(name: string, signal: AbortSignal): Promise<TargetDetails>
  /** Throws `Unavailable`. */
  findNumbered(
    watchTarget: TargetDetails,
    number: number,
    signal: AbortSignal,
  ): Promise<FoundNumbered>
  /** Settles which branch or tag a delivered event is on. Throws `Unavailable`. */
  locate(
    watchTarget: TargetDetails,
    event: RepositoryEvent,
    signal: AbortSignal,
  ): Promise<RepositoryEvent>
  /** Absent without a webhook secret. Throws `Rejection`. Undefined if no repository is named. */
  receive?: Receiver
}

export function createGitHub(config: GitHubConfig): GitHub {
  const connect = createConnect(config)
  const locate = createLocate()
  const host = webHostOf(config.apiUrl)
  const urlOf = (watchTarget: TargetDetails): string =>
    watchTarget.url ?? `https://${host}/${watchTarget.name}`
  return {
    host,
    connect,
    poller: createPoller(config, connect, locate),
    locate: (watchTarget, event, signal) =>
      locate(connect(watchTarget.name, signal), watchTarget, event),
    findRepository: (name, signal) => findRepository(connect(name, signal)),
    findNumbered: (watchTarget, number, signal) =>
      findNumbered(connect(watchTarget.name, signal), watchTarget, number),
    examine: (watchTarget, run, signal) =>
      examine(connect(watchTarget.name, signal), watchTarget, run),
    changes: (watchTarget, event, signal) =>
      readChanges(connect(watchTarget.name, signal), event, urlOf(watchTarget)),
    history: (watchTarget, signal) =>
      commitHistory(connect(watchTarget.name, signal), watchTarget, urlOf(watchTarget)),
    file: (watchTarget, at, signal) =>
      readFile(connect(watchTarget.name, signal), at, urlOf(watchTarget)),
    ...(config.webhookSecret && { receive: createReceiver(config.webhookSecret) }),
  }
}

function webHostOf(apiUrl: string): string {
  const { host } = new URL(apiUrl)
  return /^api\.(github\.com|[^.]+\.ghe\.com)$/.exec(host)?.[1] ?? host
}
