import type { commits as english } from '../en/commits.ts'

export const commits: typeof english = {}
