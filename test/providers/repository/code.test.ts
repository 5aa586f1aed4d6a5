import { expect, test } from 'vitest'
import { filesNamedIn, isShowable } from '../../../src/providers/repository/code.ts'

const FILE = Array.from({ length: 300 }, (_, n) => `line ${n + 1}`).join('\n')

async function read(text, changed = []) {
  const asked = []
  const excerpts = await filesNamedIn(text, changed, async (path) => {
    asked.push(path)
    return { text: FILE, url: `https://github.example/${path}` }
  })
  return { asked, excerpts }
}

test.each([
  ['at f (/home/runner/work/shop/shop/src/a.ts:120:3)', 'src/a.ts'],
  ['at file:///home/runner/work/shop/shop/src/a.mjs:120:3', 'src/a.mjs'],
  ['D:\\a\\shop\\shop\\src\\a.cs(120,5): error CS1002', 'src/a.cs'],
  ['File "./app/a.py", line 120, in f', 'app/a.py'],
  ['    a_test.go:120: got 1', 'pkg/a_test.go'],
])('“%s” has the lines around it read', async (line, path) => {
  const [{ source, text }] = (await read(line, ['pkg/a_test.go'])).excerpts

  expect(source.location).toBe(`https://github.example/${path}#L120`)
  expect(text).toMatch(/^ 95│ line 95\n.*145│ line 145$/s)
})

test('nothing outside the team’s own code is asked for, and only a few files', async () => {
  const foreign =
    '/etc/app.conf ../x/a.ts node_modules/a/b.js:1 .env.local tls/id.pem https://a.example/b.js'
  const many = Array.from({ length: 50 }, (_, n) => `src/${n}.ts:1`).join(' ')
  const { asked, excerpts } = await read(many)

  expect((await read(foreign)).asked).toEqual([])
  expect([asked.length, excerpts.length]).toEqual([6, 3])
})

test.each(['config/secrets.yml', 'credentials.json', '.env.local'])(
  '%s is neither read nor shown as a patch',
  async (path) => {
    expect((await read(`${path}:3`, [path])).asked).toEqual([])
    expect(isShowable({ path, patch: '+key: value', url: '' })).toBe(false)
  },
)

test('a file of credentials under a harmless name is not quoted', async () => {
  const file = { text: '{ "type": "service_account" }', url: '' }
  expect(await filesNamedIn('gcp.json:1', [], async () => file)).toEqual([])
})
