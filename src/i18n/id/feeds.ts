import type { feeds as english } from '../en/feeds.ts'

export const feeds: typeof english = {
  feed: {},
}
