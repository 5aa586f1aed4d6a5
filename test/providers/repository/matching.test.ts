import { expect, test } from 'vitest'
import { en } from '../../../src/i18n/en.ts'
import { wants } from '../../../src/providers/repository/matching.ts'
import { parseWatchOptions } from '../../../src/providers/repository/watch-options.ts'

const BOT = { name: 'dependabot[bot]', isBot: true }
const common = { author: { name: 'scott', isBot: false }, title: 'Title', labels: [] }
const EVENTS = {
  main: { ...common, type: 'run', pipeline: 'Test (linux)', branch: 'main', on: 'default-branch' },
  botOnMain: { type: 'run', pipeline: 'Lint', branch: 'main', on: 'default-branch', author: BOT },
  branch: { ...common, type: 'run', pipeline: 'Lint', branch: 'release/1.x', on: 'branch' },
  onPull: { ...common, type: 'run', pipeline: 'Lint', branch: 'fix/login', on: 'pull' },
  fork: { ...common, type: 'run', pipeline: 'Lint', branch: 'sari:main', on: 'pull' },
  onBotPull: { type: 'run', pipeline: 'Lint', branch: 'dependabot/x', on: 'pull', author: BOT },
  bug: { ...common, type: 'issue', labels: ['kind/bug'] },
  idea: { ...common, type: 'issue', labels: ['enhancement'], title: 'Better errors' },
  pull: { ...common, type: 'pull', branch: 'main' },
  botPull: { ...common, type: 'pull', branch: 'main', author: BOT },
  release: { type: 'release', author: BOT },
  alert: { type: 'alert', author: BOT },
}

test.each([
  ['tag:v2.*', { tag: 'v2.1.0' }, true],
  ['tag:v2.*', { tag: 'v1.9.0', title: 'v2.0 backports' }, false],
  ['tag:v2.* -tag:*-rc*', { tag: 'V2.1.0-RC1' }, false],
  ['tag:@acme/sdk*', { url: 'https://github.com/a/b/releases/tag/%40acme/sdk%402.0' }, true],
  ['-tag:*-rc*', { url: 'https://github.com/a/b/releases/tag/v2-rc1' }, false],
  ['tag:v2.*', {}, 'tag-unknown'],
])('whether “%s” wants the release %j is %s', async (words, fields, answer) => {
  const release = { ...EVENTS.release, ...fields }
  expect(await wants(parseWatchOptions(words, en), {}, release)).toBe(answer)
})

test.each([
  [undefined, 'files-unlisted'],
  [Array(100).fill('docs/a.md'), 'files-cut'],
  [[...Array(99).fill('docs/a.md'), 'src/a.ts'], true],
  [Array(99).fill('docs/a.md'), false],
])('path: says when the list of files cannot decide (%#)', async (paths, answer) => {
  const watchOptions = parseWatchOptions('pulls path:src', en)
  expect(await wants(watchOptions, {}, EVENTS.pull, async () => paths)).toBe(answer)
})

async function wanted(words, paths = ['src/a/b.ts', 'README.md']) {
  const watchTarget = { defaultBranch: 'main' }
  const asked = Object.entries(EVENTS).map(async ([name, event]) =>
    (await wants(parseWatchOptions(words, en), watchTarget, event, async () => paths ?? undefined))
      ? name
      : [],
  )
  return (await Promise.all(asked)).flat().join(' ')
}

test.each([
  ['', 'main botOnMain bug release alert'],
  ['-author:dependabot', 'main botOnMain bug release alert'],
  ['label:enhancement', 'main botOnMain idea release alert'],
  ['issues', 'bug idea'],
  ['ci pulls', 'main botOnMain onPull fork pull'],
  ['ci branch:*', 'main botOnMain branch onPull fork'],
  ['ci branch:* bots -author:scott', 'main botOnMain onBotPull'],
  ['ci branch:main,release/*', 'main botOnMain branch'],
  ['ci -branch:main', 'branch onPull fork'],
  ['ci workflow:"test (*)"', 'main'],
  ['pulls author:*[bot]', 'botPull'],
  ['pulls path:src', 'pull'],
  ['pulls path:*.ts', 'pull'],
  ['pulls path:src/*.md', ''],
  ['pulls -path:*.md', 'pull'],
  ['pulls -path:*.md -path:src/**', ''],
])('“%s” wants: %s', async (words, names) => {
  expect(await wanted(words)).toBe(names)
})

test('an event whose files cannot be listed is not lost to a path filter', async () => {
  expect(await wanted('pulls path:docs', null)).toBe('pull')
})
