import type { lookUps as english } from '../en/look-ups.ts'

export const lookUps: typeof english = {}
