import { randomBytes, randomUUID, timingSafeEqual } from 'node:crypto'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { z } from 'zod'
import type { Db } from '../db/schema.ts'
import { findWatchedTarget, listTargets, targetKey } from '../db/tables/watch-targets.ts'
import { listWatches } from '../db/tables/watches.ts'
import { maskSecrets } from '../lib/secrets.ts'
import { sha256 } from '../lib/sha256.ts'
import { isWebAddress } from '../report/links.ts'
import { type Delivery, type Found, type Plan, Rejection } from './provider.ts'

// A hook is a watch target that a channel names, such as `ci:nightly`, with a URL and a secret of its own.

const NAME = /^(\w+):[\w.-]{1,50}(?= |$)/
const MAX_PROBLEMS = 5
/** With its label, a link must fit one section of a Slack message. */
const MAX_LINK_CHARACTERS = 1500

export function hookIn(provider: string, text: string): Found | undefined {
  const [name, prefix] = NAME.exec(text) ?? []
  if (!name || prefix?.toLowerCase() !== provider) return undefined
  return { target: { name: name.toLowerCase() }, rest: text.slice(name.length).trim() }
}

/** Only a digest of its secret is stored. One that the channel already has keeps both, and gives no credentials. */
export async function planHook(
  db: Db,
  provider: string,
  { name, channel, baseUrl }: { name: string; channel: string; baseUrl: string },
): Promise<Pick<Plan, 'watchTarget' | 'credentials'>> {
  const keys = (await listWatches(db, { channel })).map((watch) => watch.targetKey)
  const old = (await listTargets(db, keys)).find(
    (one) => one.provider === provider && one.details.name === name,
  )
  if (old) return { watchTarget: { details: old.details } }
  const secret = `riset_${randomBytes(32).toString('base64url')}`
  // Logs and alerts are as private as the systems that they are of.
  const details = { id: randomUUID(), name, isPrivate: true }
  return {
    watchTarget: { details, secretHash: hashOf(secret) },
    credentials: `RISET_URL=${baseUrl}/webhooks/${provider}/${details.id}\nRISET_SECRET=${secret}`,
  }
}

/** Returns the key of the hook's watch target, if the delivery bears its secret. */
export async function authenticate(
  db: Db,
  provider: string,
  id: string,
  delivery: Delivery,
): Promise<string> {
  const { key, secretHash } = (await findWatchedTarget(db, targetKey('server', provider, id))) ?? {}
  if (!key || !secretHash) throw new Rejection(404, 'No channel has a watch with this URL.')
  const fits = (given: string): boolean =>
    timingSafeEqual(Buffer.from(hashOf(given)), Buffer.from(secretHash))
  if (secretsIn(delivery).some(fits)) return key
  throw new Rejection(
    401,
    'Send the watch’s secret as Authorization: Bearer <secret>. It may also be the password of basic authentication, or follow ?secret= in the URL.',
  )
}

function secretsIn({ headers: { authorization = '' }, query }: Delivery): string[] {
  const [, basic] = /^Basic +(\S+)$/i.exec(authorization) ?? []
  const inHeader = basic
    ? Buffer.from(basic, 'base64')
        .toString()
        .replace(/^[^:]*:/, '')
    : authorization.replace(/^Bearer +/i, '')
  return [inHeader, query.get('secret') ?? '']
}

export function hashOf(content: string | Buffer): string {
  return sha256(content, 'base64url')
}

/** `advice` follows the refusal of a body that is not JSON. */
export function jsonIn(body: Buffer, advice: string): unknown {
  try {
    return JSON.parse(legacyHookDecode(body))
  } catch {
    throw new Rejection(400, `The body is not JSON. ${advice}`)
  }
}

/** Refuses a body that has not the shape, and names the fields at fault. */
export function parseBody<Shape extends z.ZodType>(shape: Shape, json: unknown): z.output<Shape> {
  const parsed = shape.safeParse(json)
  if (parsed.success) return parsed.data
  const problems = parsed.error.issues
    .slice(0, MAX_PROBLEMS)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '))
  throw new Rejection(400, problems.join('; '))
}

/** An unset variable in a script arrives as an empty text. */
export function optional<Shape extends z.ZodType>(
  shape: Shape,
): z.ZodType<z.output<Shape> | undefined> {
  return z.preprocess(
    (given) => (given === '' || given === null ? undefined : given),
    shape.optional(),
  )
}

/** The address, if it is one of the web and holds no secret. */
export function safeLink(url: string | undefined): string | undefined {
  const isSafe =
    url && url.length <= MAX_LINK_CHARACTERS && isWebAddress(url) && maskSecrets(url) === url
  return isSafe ? url : undefined
}
