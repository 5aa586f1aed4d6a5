import { createHash, randomUUID } from 'node:crypto'
import { Readable } from 'node:stream'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { z } from 'zod'
import type { NewEvent } from '../../db/tables/events.ts'
import type { RunEvent } from '../../evidence/event.ts'
import { isWebAddress } from '../../evidence/links.ts'
import { excerptOf } from '../../sources/logs/excerpt.ts'
import { maskSecrets } from '../../sources/secrets.ts'
import { clip, oneLine } from '../../text.ts'
import { Rejection } from '../provider.ts'

// The body that any CI can send. docs/watching.md documents it: add fields, and never change one.

const MAX_NAME_CHARACTERS = 200
const MAX_URL_CHARACTERS = 1000

/** What GitLab, Jenkins and others call them. */
const STATUSES: Record<RunEvent['change'], string[]> = {
  failed: ['failed', 'failure', 'error', 'errored', 'unstable', 'timed_out', 'timedout'],
  passed: ['passed', 'success', 'succeeded', 'fixed'],
  cancelled: ['cancelled', 'canceled', 'aborted', 'skipped', 'not_built'],
}

const name = z
  .string()
  .max(MAX_URL_CHARACTERS)
  .transform((text) => clip(maskSecrets(oneLine(text)), MAX_NAME_CHARACTERS))

/** An unset variable in a script arrives as an empty text. */
const optional = <Shape extends z.ZodType>(shape: Shape): z.ZodType<z.output<Shape> | undefined> =>
  z.preprocess((given) => (given === '' || given === null ? undefined : given), shape.optional())

const report = z.object({
  pipeline: name.pipe(z.string().min(1)),
  status: z
    .string()
    .toLowerCase()
    .pipe(z.enum(Object.values(STATUSES).flat())),
  branch: optional(name),
  url: optional(z.string().max(MAX_URL_CHARACTERS).refine(isWebAddress, 'Give an http(s) URL')),
  log: optional(z.string()),
  commit: optional(name),
  job: optional(name),
})

/** Of its log, only the excerpt is kept. Its key starts with a digest of the body, and a colon. */
export async function eventFrom(body: Buffer): Promise<NewEvent & { digest: string }> {
  const { pipeline, status, branch, url, log, commit, job } = parse(body)
  const change = STATUSES.failed.includes(status)
    ? 'failed'
    : STATUSES.passed.includes(status)
      ? 'passed'
      : 'cancelled'
  const digest = createHash('sha256').update(body).digest('base64url')
  const event: RunEvent = {
    ...{ type: 'run', change, pipeline, branch, commit, title: '', isRerun: true },
    url: url && maskSecrets(url) === url ? url : undefined,
    key: `${digest}:${randomUUID()}`,
    subject: JSON.stringify([pipeline, branch]),
    at: new Date().toISOString(),
    on: [undefined, 'main', 'master'].includes(branch) ? 'default-branch' : 'branch',
    order: [Date.now(), 1],
  }
  const excerpt = change === 'failed' && log && (await excerptOf(Readable.from([Buffer.from(log)])))
  const jobs = [{ name: job ?? pipeline, url: event.url, log: excerpt || undefined }]
  return { event, digest, isPolled: false, examination: change === 'failed' ? { jobs } : undefined }
}

function parse(body: Buffer): z.output<typeof report> {
  const parsed = report.safeParse(jsonIn(body))
  if (parsed.success) return parsed.data
  const problems = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '))
  throw new Rejection(400, problems.join('; '))
}

function jsonIn(body: Buffer): unknown {
  try {
    return JSON.parse(legacyHookDecode(body))
  } catch {
    throw new Rejection(400, 'The body is not JSON. A log must be escaped, as jq --rawfile does.')
  }
}
