import { Readable } from 'node:stream'
import { z } from 'zod'
import type { NewEvent } from '../../db/tables/events.ts'
import { excerptOf } from '../../documents/logs/excerpt.ts'
import { isWebAddress } from '../../report/links.ts'
import { cleanName } from '../clean.ts'
import { jsonIn, optional, parseBody, safeLink } from '../hook.ts'
import type { RunEvent } from '../repository/payloads.ts'

// The body that any CI can send. docs/webhooks.md documents it: add fields, and never change one.

const MAX_FIELD_CHARACTERS = 1000

const CHANGES = ['failed', 'passed', 'cancelled'] as const
/** What GitLab, Jenkins and others call them. */
const STATUSES: Record<RunEvent['change'], string[]> = {
  failed: ['failed', 'failure', 'error', 'errored', 'unstable', 'timed_out', 'timedout'],
  passed: ['passed', 'success', 'succeeded', 'fixed'],
  cancelled: ['cancelled', 'canceled', 'aborted', 'skipped', 'not_built'],
}

const name = z.string().max(MAX_FIELD_CHARACTERS).transform(cleanName)

const report = z.object({
  pipeline: name.pipe(z.string().min(1)),
  status: z
    .string()
    .toLowerCase()
    .pipe(z.enum(Object.values(STATUSES).flat())),
  // Jenkins gives origin/main.
  branch: optional(name.transform((text) => text.replace(/^(?:origin|refs\/heads)\//, ''))),
  url: optional(z.string().max(MAX_FIELD_CHARACTERS).refine(isWebAddress, 'Give an http(s) URL')),
  log: optional(z.string()),
  commit: optional(name),
})

/** Of its log, only the excerpt is kept. It has no identity or order until it is stored. */
export async function eventFrom(body: Buffer): Promise<NewEvent & { event: RunEvent }> {
  const json = jsonIn(body, 'A log must be escaped, as jq --rawfile does.')
  const { pipeline, status, branch, url, log, commit } = parseBody(report, json)
  const change = CHANGES.find((one) => STATUSES[one].includes(status)) ?? 'cancelled'
  const event: RunEvent = {
    type: 'run',
    change,
    pipeline,
    branch,
    commit,
    title: '',
    isRerun: true,
    url: safeLink(url),
    key: '',
    subject: JSON.stringify([pipeline, branch]),
    at: new Date().toISOString(),
    on: [undefined, 'main', 'master'].includes(branch) ? 'default-branch' : 'branch',
    order: [0, 0],
  }
  const excerpt = change === 'failed' && log && (await excerptOf(Readable.from([Buffer.from(log)])))
  const jobs = [{ name: pipeline, url: event.url, log: excerpt || undefined }]
  return { event, isPolled: false, examination: change === 'failed' ? { jobs } : undefined }
}
