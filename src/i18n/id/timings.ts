import type { timings as english } from '../en/timings.ts'

export const timings: typeof english = {
  timing: {},
}
