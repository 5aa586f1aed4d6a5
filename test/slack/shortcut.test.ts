import { afterEach, expect, test, vi } from 'vitest'
import { takeShortcut } from '../../src/slack/shortcut.ts'

afterEach(() => vi.unstubAllGlobals())

test.each([
  [{}, false],
  [{ is_ext_shared: true }, true],
  [{ is_pending_ext_shared: true }, true],
])('whether the shortcut takes a channel with %j for shared: %s', async (channel, isShared) => {
  vi.stubGlobal('fetch', async () => new Response())
  const check = vi.fn()
  const api = { teamId: 'T1', client: { conversations: { info: async () => ({ channel }) } } }
  const message = { ts: '1.0', text: 'Sales rose 10%.' }

  await takeShortcut(
    { api, reception: { check }, admits: async () => true },
    { user: { id: 'U1' }, channel: { id: 'C1' }, message },
    async () => undefined,
  )

  expect(check).toHaveBeenCalledWith(expect.objectContaining({ isShared }), 'en')
})
