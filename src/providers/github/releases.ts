import { z } from 'zod'
import { cleanName } from '../clean.ts'
import type { ReleaseEvent } from '../repository/payloads.ts'
import { Address, Author, Body, Name, Time } from './fields.ts'

export const Release = z.object({
  id: z.number(),
  tag_name: Name,
  name: Name.nullish(),
  body: Body,
  draft: z.boolean().nullish(),
  prerelease: z.boolean().nullish(),
  author: Author,
  html_url: Address,
  published_at: Time.nullish(),
})

export function releaseEvent(release: z.infer<typeof Release>): ReleaseEvent | undefined {
  if (release.draft || !release.published_at) return undefined
  const { name, tag_name: tag } = release
  return {
    type: 'release',
    change: 'published',
    // A pre-release can be promoted.
    key: `${release.prerelease ? 'prerelease' : 'release'}:${release.id}`,
    isPrerelease: Boolean(release.prerelease),
    subject: `release:${release.id}`,
    at: release.published_at,
    title: name?.includes(tag) ? name : cleanName(name ? `${name} (${tag})` : tag),
    tag,
    body: release.body,
    url: release.html_url,
    author: release.author,
  }
}
