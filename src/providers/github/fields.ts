// The shapes that several of GitHub's objects share. Parsing with them is what cleans outside text.

import { z } from 'zod'
import { oneLine } from '../../lib/text.ts'
import { isWebAddress } from '../../report/links.ts'
import type { TargetDetails } from '../../report/watch.ts'
import { cleanBody, cleanName } from '../clean.ts'

export const Name = z.string().transform(cleanName)

export const Body = z
  .string()
  .nullish()
  .transform((text) => cleanBody(text ?? ''))

/** In one spelling, since times are part of keys and GitHub has several. */
export const Time = z
  .string()
  .refine((text) => !Number.isNaN(Date.parse(text)), 'Expected a time')
  .transform((text) => new Date(text).toISOString())

export const Address = z
  .string()
  .nullish()
  .transform((text) => (text && isWebAddress(text) && oneLine(text) === text ? text : undefined))

export const Sha = z.string().regex(/^\w{1,64}$/)

export const Author = z
  .object({ login: Name.nullish(), type: z.string().nullish() })
  .nullish()
  .transform((user) =>
    user?.login
      ? { name: user.login, isBot: user.type === 'Bot' || user.login.endsWith('[bot]') }
      : undefined,
  )

export const CommitTitle = z
  .string()
  .nullish()
  .transform((message) => cleanName(message?.trimStart().split('\n', 1)[0] ?? ''))

export const Identified = z.object({ id: z.number() })

export const Repository = z
  .object({
    id: z.number(),
    full_name: z.string().transform(oneLine),
    html_url: Address,
    private: z.boolean().nullish(),
    visibility: z.string().nullish(),
    default_branch: Name.nullish(),
  })
  .transform(
    (repository): TargetDetails => ({
      id: String(repository.id),
      name: repository.full_name,
      url: repository.html_url,
      isPrivate: repository.private !== false || (repository.visibility ?? 'public') !== 'public',
      defaultBranch: repository.default_branch ?? undefined,
    }),
  )

export function isTarget(
  repository: { id: number } | null | undefined,
  watchTarget: TargetDetails,
): boolean {
  return String(repository?.id) === watchTarget.id
}

export function forkBranch(owner: string | undefined, branch: string): string {
  return `${owner ?? 'ghost'}:${branch}`
}
