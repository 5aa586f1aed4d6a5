import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isHidden, refusalAt } from '../../src/connectors/library/files.ts'
import { newFolder } from '../support/folders.ts'
import { readOne } from './reading.ts'

const BODY = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC'
const KEY = `-----BEGIN PRIVATE KEY-----\n${BODY}\n-----END PRIVATE KEY-----`

test.each(['build.log', 'a.json', 'a.yml', 'main.py', 'Makefile'])(
  '%s keeps its lines',
  async (name) => {
    expect((await readOne(name, 'jobs:\r\n  test:\r\n\r\n    run: npm  ci\r\n')).texts).toEqual([
      'jobs:\n  test:\n    run: npm  ci',
    ])
  },
)

test('a passage of a long log ends where a line does', async () => {
  const lines = Array.from({ length: 200 }, (_, index) => `Step ${index} ran. It passed.`)
  const { texts } = await readOne('a.log', lines.join('\n'))
  expect(texts.length).toBeGreaterThan(1)
  expect(texts.flatMap((text) => text.split('\n'))).toEqual(lines)
})

test.each([
  ['password: "hunter2!"', 'hunter2'],
  ['<password>hunter2!</password>', 'hunter2'],
  ['Server=db;Pwd=hunter2!;', 'hunter2'],
  ['url: postgres://app:hunter2@db/app', 'hunter2'],
  [`Step 1 ran\nStep 2 ran\nStep 3 ran\n${KEY}`, BODY],
])('the secret in %j is masked', async (text, secret) => {
  const read = (await readOne('a.log', `It starts\n${text}`)).texts.join()
  expect(read).toContain('[masked]')
  expect(read).not.toContain(secret)
})

test.each(
  `.env .env.local prod.env server.pem tls.key id_rsa credentials credentials.csv service-account.json
  .npmrc kubeconfig a.tfstate a.tfstate.backup secrets.yml passwords.txt`.split(/\s+/),
)('%s is refused by its name', async (name) => {
  expect((await readOne(name, 'Laba naik.')).cause).toBe('secret')
})

test.each([
  ['backup', KEY],
  ['notes.txt', KEY],
  ['settings', '# Production\nexport DB_HOST=db\nDB_PW=hunter2'],
  ['app-1f2e.json', '{"type": "service_account", "project_id": "app"}'],
  ['config', 'apiVersion: v1\nkind: Config\nusers:\n- name: admin'],
  ['state.json', '{"terraform_version": "1.9.0", "serial": 3}'],
  ['aws', '[default]\naws_secret_access_key = abc'],
  ['deploy', '0123456789abcdef0123456789abcdef\n'],
])('%s is refused for what it holds', async (name, text) => {
  expect((await readOne(name, text)).cause).toBe('secret')
})

test.each(['environment.md', 'tokenizer.py', 'Agency credentials.html', 'keynote.txt'])(
  '%s is no file of secrets',
  async (name) => {
    expect((await readOne(name, 'Laba naik.')).texts).toEqual(['Laba naik.'])
  },
)

test('from the web, a script is not read, and a page about credentials is', async () => {
  const url = 'https://example.com/'
  for (const contentType of ['text/javascript', 'text/css', undefined]) {
    expect((await readOne('/app', 'let a', { url, contentType })).cause).toBe('unsupported')
  }
  const page = await readOne('/credentials', 'Laba naik.', { url, contentType: 'text/plain' })
  expect(page.texts).toEqual(['Laba naik.'])
})

test('a binary file is told by its first bytes, however large it is', async () => {
  const folder = newFolder()
  const [image, notes] = [join(folder, 'image'), join(folder, 'notes')]
  writeFileSync(image, 'ELF')
  truncateSync(image, 2 ** 32)
  writeFileSync(notes, Buffer.from('\ufeffLaba', 'utf16le'))
  expect([await refusalAt(image), await refusalAt(notes)]).toEqual(['unsupported', undefined])
})

test('a library passes over what tools put in a checkout', () => {
  const generated = ['node_modules', 'package-lock.json', 'yarn.lock', 'app.min.js', 'app.js.map']
  expect([...generated, 'vendor', 'package.json'].filter(isHidden)).toEqual(generated)
})

test('a log with colours and a stray zero byte is still text', async () => {
  const { texts } = await readOne('a.log', '\x1b[31mcafe\u0301\x1b[0m\0 failed')
  expect(texts).toEqual(['café failed'])
})
