import type { files as english } from '../en/exports.ts'

export const files: typeof english = {
  exported: {},
}
