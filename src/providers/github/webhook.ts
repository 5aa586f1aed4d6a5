import { Webhooks } from '@octokit/webhooks'
import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import { type Delivery, Rejection } from '../provider.ts'
import type { RepositoryEvent } from '../repository/payloads.ts'
import { Repository } from './fields.ts'
import { eventOf, Payload } from './payloads.ts'

/** `repository` is as it was sent. */
type Received =
  { watchTarget: TargetDetails; repository: unknown; event?: RepositoryEvent } | undefined

export type Receiver = (delivery: Delivery) => Promise<Received>

const Addressed = z.object({ repository: Repository.nullish() })

export function createReceiver(secret: string): Receiver {
  const webhooks = new Webhooks({ secret })
  return async ({ headers, body }) => {
    const text = body.toString()
    const signature = headers['x-hub-signature-256']
    if (typeof signature !== 'string' || !signature) {
      throw new Rejection(401, 'X-Hub-Signature-256 is missing. Give the webhook a secret.')
    }
    // Octokit throws on an empty body, where it might have said no.
    if (!text || !(await webhooks.verify(text, signature))) {
      throw new Rejection(401, "X-Hub-Signature-256 is wrong. Check the webhook's secret.")
    }
    const name = headers['x-github-event']
    if (typeof name !== 'string' || !name) throw new Rejection(400, 'X-GitHub-Event is missing.')
    return translate(name, decode(text, headers['content-type']))
  }
}

function decode(text: string, contentType = ''): unknown {
  const isForm = /^application\/x-www-form-urlencoded/i.test(contentType)
  const json = isForm ? new URLSearchParams(text).get('payload') : text
  if (json === null) throw new Rejection(400, 'The form has no field named payload.')
  try {
    return JSON.parse(json)
  } catch {
    throw new Rejection(400, 'The payload is not JSON.')
  }
}

function translate(name: string, json: unknown): Received {
  try {
    const payload = Payload.parse(json)
    const watchTarget = Addressed.parse(payload).repository
    if (!watchTarget) return undefined
    const event = eventOf(name, payload, watchTarget)
    return { watchTarget, repository: payload.repository, ...(event && { event }) }
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error
    const faults = error.issues
      .slice(0, 3)
      .map(({ path, message }) => `${path.join('.') || 'payload'} (${message})`)
    throw new Rejection(400, `The payload is not as GitHub sends it: ${faults.join(', ')}.`)
  }
}
