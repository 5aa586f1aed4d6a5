import type { corrections as english } from '../en/corrections.ts'

export const corrections: typeof english = {}
