import { z } from 'zod'
import { isWebAddress } from '../../../report/links.ts'
import { optional, parseBody } from '../../hook.ts'
import type { Sender } from './sender.ts'

// The body that any script can send. docs/webhooks.md documents it: add fields, and never change one.

const link = optional(z.string().refine(isWebAddress, 'Give an http(s) URL'))
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String)

const Body = z.object({
  text: z.string().trim().min(1),
  title: optional(z.string()),
  id: optional(scalar),
  status: optional(
    z
      .string()
      .toLowerCase()
      .pipe(z.enum(['firing', 'resolved'])),
  ),
  severity: optional(scalar),
  labels: optional(z.record(z.string(), scalar)),
  url: link,
  runbook: link,
})

export const plain: Sender = {
  knows: (body) => 'text' in body,
  read(body) {
    const { id, title, status = 'firing', labels = {}, ...rest } = parseBody(Body, body)
    const [firstLine = ''] = rest.text.split('\n', 1)
    const identity = id ?? title ?? rest.text
    return [
      { ...rest, sender: 'plain', change: status, identity, title: title ?? firstLine, labels },
    ]
  },
}
