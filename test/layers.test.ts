import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'

/** The rule: a file imports only from its own layer and those after it. */
const LAYERS = [
  'cli/',
  'app.ts',
  'core.ts',
  'plugins.ts',
  'surfaces/',
  'features/',
  'providers/',
  'connectors/',
  'threads/',
  'research/',
  'documents/',
  'db/',
  'report/',
  'i18n/',
  'config/',
  'lib/',
]

/** Each of these libraries is known to one folder. */
const CONFINED = { '@slack/': 'surfaces/slack/', '@mastra/': 'research/agents/' }

const SOURCE = fileURLToPath(new URL('../src', import.meta.url))
const files = readdirSync(SOURCE, { recursive: true }).filter((path) => path.endsWith('.ts'))
const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(layer))

function importsOf(file) {
  const text = readFileSync(join(SOURCE, file), 'utf8')
  return [...text.matchAll(/(?:from |import\(?\s*)'([^']+)'/g)].map(([, name]) => name)
}

function forbiddenIn(file) {
  return importsOf(file).filter((name) => {
    if (name.startsWith('.')) return layerOf(join(dirname(file), name)) < layerOf(file)
    return Object.entries(CONFINED).some(
      ([library, folder]) => name.startsWith(library) && !file.startsWith(folder),
    )
  })
}

test('every file is in a layer', () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([])
})

test('no feature imports a provider', () => {
  const isGuilty = (file) => /providers\/\w+\//.test(readFileSync(join(SOURCE, file), 'utf8'))

  expect(files.filter((file) => file.startsWith('features/') && isGuilty(file))).toEqual([])
})

test('the core imports no feature and no provider', () => {
  const found = ['core.ts', 'plugins.ts'].flatMap(importsOf)

  expect(found.filter((name) => /^\.\/(?:features|providers)\/\w+\//.test(name))).toEqual([])
})

test('no file imports from a layer above its own', () => {
  const found = files.flatMap((file) => forbiddenIn(file).map((name) => ({ file, name })))

  expect(found).toEqual([])
})

test('no imports form a cycle, not even those of types', () => {
  const cycles = []
  const done = new Set()
  function visit(file, path) {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' → '))
    if (path.includes(file) || done.has(file)) return
    const own = importsOf(file).filter((name) => name.startsWith('.') && name.endsWith('.ts'))
    for (const name of own) visit(join(dirname(file), name), [...path, file])
    done.add(file)
  }
  for (const file of files) visit(file, [])

  expect(cycles).toEqual([])
})
