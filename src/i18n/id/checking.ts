import type { checking as english } from '../en/checking.ts'

export const checking: typeof english = {
  check: {},
}
