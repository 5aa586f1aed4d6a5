import { expect, onTestFinished } from 'vitest'
import type { GitHubConfig } from '../../../src/config/config.ts'
import { createGitHub, type GitHub } from '../../../src/providers/github/provider.ts'
import type { Polled } from '../../../src/providers/provider.ts'
import type { Event } from '../../../src/report/event.ts'
import type { TargetDetails } from '../../../src/report/watch.ts'
import { type FakeGitHub, signed, startFakeGitHub } from '../../support/fake-github.ts'
import type { FakeRepository, RepositoryOptions } from '../../support/fake-repository.ts'

export const signal = new AbortController().signal
export const HOUR_MS = 3_600_000

interface Options extends RepositoryOptions {
  prefix?: string
  config?: (fake: FakeGitHub) => Partial<GitHubConfig>
}

interface World {
  fake: FakeGitHub
  repo: FakeRepository
  github: GitHub
  watchTarget: TargetDetails
  /** The event that a webhook makes of it. */
  hear(happening: { name: string; payload: unknown }): Promise<Event | undefined>
  /** Goes on from the last poll, for a watch that began two hours ago. */
  poll(topics?: string[]): Promise<Polled>
}

export function gitHubWith(config: Partial<GitHubConfig>): GitHub {
  const none = { token: undefined, app: undefined, pollSeconds: undefined }
  return createGitHub({ apiUrl: 'http://127.0.0.1', webhookSecret: undefined, ...none, ...config })
}

export async function setUp({ prefix, config, ...options }: Options = {}): Promise<World> {
  const fake = await startFakeGitHub({ prefix })
  onTestFinished(async () => {
    await fake.close()
    expect(fake.faults).toEqual([])
  })
  const repo = fake.addRepository(options)
  const { GITHUB_API_URL: apiUrl, GITHUB_TOKEN: token, GITHUB_WEBHOOK_SECRET: secret } = fake.env
  const github = gitHubWith({ apiUrl, token, webhookSecret: secret, ...config?.(fake) })
  const watchTarget = { id: `${repo.json.id}`, name: repo.name, isPrivate: repo.json.private }
  const since = new Date(Date.now() - 2 * HOUR_MS)
  let cursor: unknown = null
  return {
    fake,
    repo,
    github,
    watchTarget,
    hear: async (happening) => (await github.receive?.(signed(happening)))?.event,
    async poll(topics = ['ci', 'security']) {
      const polled = await github.poller.poll(watchTarget, { cursor, since, topics }, signal)
      cursor = JSON.parse(JSON.stringify(polled.cursor))
      return polled
    },
  }
}
