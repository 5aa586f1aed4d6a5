import { expect, test } from 'vitest'
import { PLUGINS } from '../../../src/app.ts'
import { en } from '../../../src/i18n/en.ts'
import { registerProviders } from '../../../src/providers/registry.ts'
import { optionsText } from '../../../src/providers/repository/options.ts'
import { parseWatchOptions } from '../../../src/providers/repository/watch-options.ts'
import { grammar } from '../../support/grammar.ts'

const config = { github: { apiUrl: 'https://git.acme.test/api/v3' } }
const providers = registerProviders(PLUGINS.providers.map(({ open }) => open({ config })))
const typeOf = (text) => grammar.parse(text, { canAnswer: false }).type

test.each([
  'watch a/b',
  'Pantau: a/b ci',
  'watch',
  'watch ci:x',
  'watch git@github.com:a/b.git',
  'watch github.com:a/b',
  'lepas semua',
  '*list*',
  'daftar?',
  'tolong pantau repo a/b',
  'watch “a/b”',
  'stop watching a/b',
  'unwatch shop',
  'watch list',
  'watch ci: x',
  'pantau ojk.go.id aturan pinjaman',
  'lepas https://example.com/feed',
  'stop watching acme/*',
  'my github: octocat',
  'My GitHub login:octocat',
  'github saya',
  'forget my github',
])('“%s” is a command', (text) => expect(typeOf(text)).toBe('command'))

test.each([
  'watch market in Indonesia',
  'pantau harga motor listrik',
  'watch Node.js adoption',
  'list of EV makers',
  'daftar: produsen baterai',
  'lepas pantai dan energi angin',
  'activity trackers',
  'github copilot pricing',
  'github outage',
  'github: outage',
  'my github broke',
  'my github login failed',
  'watch site:bps.go.id inflation',
  'watch 10:30 news ratings',
])('“%s” is a topic', (text) => expect(typeOf(text)).toBe('report'))

test.each([
  ['watch */*', '“*/*”: a watch is of one repository'],
  ['watch `acme/shop-*` ci', '“acme/shop-*”: a watch is of one repository'],
  ['watch acme/', '“acme/”: a watch is of one repository'],
  ['watch sentry:shop', '“sentry:shop”: I know no such source'],
  ['watch ci:a/b', '“ci:a/b”: I know no such source'],
  ['pantau */shop', '“*/shop”: satu pantauan hanya untuk satu repositori'],
])('“%s” is refused with the cause', async (text, cause) => {
  const { command, argument, language } = grammar.parse(text, { canAnswer: false })
  const answer = await command.prepare({ providers }, { language }, argument)
  expect(answer.text).toContain(cause)
})

test.each([
  ['acme/shop.js', { name: 'acme/shop.js' }],
  ['`acme/shop`, ci', { name: 'acme/shop' }],
  ['acme/shop #42', { name: 'acme/shop', number: 42 }],
  ['acme/shop (https://github.com/acme/shop)', { name: 'acme/shop' }],
  ['GitHub.com/acme/shop/', { name: 'acme/shop', host: 'github.com' }],
  ['git@github.com:acme/shop.git', { name: 'acme/shop', host: 'github.com' }],
  ['https://www.github.com/acme/shop/actions?query=x', { name: 'acme/shop', host: 'github.com' }],
  [
    'https://git.acme.test/acme/shop/issues/7#top',
    { name: 'acme/shop', number: 7, host: 'git.acme.test' },
  ],
])('“%s” names a repository', (text, target) => {
  const found = providers.targetIn(text)
  expect([found.provider.id, found.target]).toEqual(['github', target])
})

test.each([
  ['https://example.com/a/b prices', 'https://example.com/a/b'],
  ['example.com/a/b, prices', 'https://example.com/a/b'],
  ['www.example.com prices', 'https://www.example.com/'],
  ['`https://example.com/a_b?x=1#top` prices', 'https://example.com/a_b?x=1'],
  ['<https://example.com/a> prices', 'https://example.com/a'],
  ['Price list (https://example.com/a) prices', 'https://example.com/a'],
  ['example.com/a… (https://example.com/a/long) prices', 'https://example.com/a/long'],
  [
    'https://github.com/acme/shop/releases.atom prices',
    'https://github.com/acme/shop/releases.atom',
  ],
])('“%s” names a page or a feed', (text, href) => {
  const { provider, target, rest } = providers.targetIn(text)
  expect([provider.id, target.url.href, rest]).toEqual(['feeds', href, 'prices'])
})

test.each([
  ['', ''],
  ['Releases, CI and pull requests', 'ci pulls releases'],
  ['rilis saja ya kak :pray:', 'releases'],
  ['for failed ci only –author:x branch:*', 'ci -author:x branch:*'],
  ['no releases', 'ci bugs security'],
  ['no noise from the docs', '"no noise from the docs"'],
  ['"be brief"', '"be brief"'],
  ['label:bug,"good first issue" label:!wip', 'label:bug label:"good first issue" -label:wip'],
  ['cabang:{main,release/*} !author:@sari bots', 'branch:"{main,release/*}" -author:sari bots'],
  ['workflow:“A | B”', 'workflow:"A | B"'],
  ['workflow:"Sari’s build"', 'workflow:"Sari’s build"'],
  ['only tell me about security fixes', '"only tell me about security fixes"'],
  ['ci “skip the docs job” branch:dev', 'ci branch:dev "skip the docs job"'],
])('“%s” is stored as “%s”, which asks for the same', (text, stored) => {
  const watchOptions = parseWatchOptions(text, en)

  expect(optionsText(watchOptions)).toBe(stored)
  expect(parseWatchOptions(stored, en)).toEqual(watchOptions)
})

test.each([
  ['ci branch:main, develop', 'not understand “, develop”'],
  ['workflow:Build and Test all', 'not understand'],
  ['ci on develop', 'not understand'],
  ['acme/b and acme/c', 'not understand'],
  ['brnch:main', 'no filter “brnch:”'],
  ['branch: main', '“branch:” needs a value'],
  ['workflow:"Build all', '“workflow:” needs a value'],
  ['label:""', '“label:” needs a value'],
  ['path:*a*a*a*a*b', '4 wildcards'],
  [`label:${Array.from({ length: 13 }, (_, n) => n)}`, '12 filters'],
  ['be brief '.repeat(40), 'the limit is 300'],
])('“%s” is refused with the cause', (text, cause) => {
  expect(parseWatchOptions(text, en).refusal).toContain(cause)
})
