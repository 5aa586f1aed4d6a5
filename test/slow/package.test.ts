import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, readFile, symlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { strFromU8, unzipSync } from 'fflate'
import { writeXlsx } from 'hucre'
import { beforeAll, expect, test, vi } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { screenshotOf } from '../support/pictures.ts'
import { newFolder } from '../support/storage.ts'

const run = promisify(execFile)
const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url))
const TIME_LIMIT_MS = 180_000

vi.setConfig({ testTimeout: TIME_LIMIT_MS })

const project = newFolder()
const installed = join(project, 'node_modules', manifest.name)

beforeAll(async () => {
  // Other tests are running from dist/, so it must not be built again. npm 10 runs `prepare` in
  // spite of --ignore-scripts, but a shell that does nothing stops it.
  const flags = ['--offline', '--no-update-notifier', '--script-shell=true', '--silent']
  await run('npm', ['pack', ...flags, '--pack-destination', project], { cwd: CHECKOUT })
  const tarball = join(project, `${manifest.name}-${manifest.version}.tgz`)
  await mkdir(installed, { recursive: true })
  await run('tar', ['-xzf', tarball, '-C', installed, '--strip-components=1'])
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(project, 'node_modules', name)
    await mkdir(dirname(link), { recursive: true })
    await symlink(join(CHECKOUT, 'node_modules', name), link)
  }
}, TIME_LIMIT_MS)

/** Runs the unpacked command, which can import only the dependencies that it declares. */
async function riset(args: string[], cwd: string): Promise<string> {
  const main = join(installed, manifest.bin.riset)
  const options = { cwd, env: { RISET_SEARCH: 'none' }, timeout: TIME_LIMIT_MS }
  return (await run(process.execPath, [main, ...args], options)).stdout
}

test('the package has the files that its README links to, and those that set-up needs', async () => {
  const readme = await readFile(join(installed, 'README.md'), 'utf8')
  const linked = readme.match(/(?<=\]\()(?!https?:)[^)#]+/g) ?? []
  const wanted = [...linked, '.env.example', 'manifest.yml']

  expect(linked).toContain('docs/setup.md')
  expect(wanted.filter((path) => !existsSync(join(installed, path)))).toEqual([])
})

test('outside the checkout, it reads a scan', async () => {
  const folder = newFolder({ 'scan.png': screenshotOf('The harvest was 4,210 tons in 2031') })

  expect(await riset(['read', 'scan.png'], folder)).toContain('The harvest was 4,210 tons in 2031')
})

test('outside the checkout, it queries a workbook', async () => {
  const rows = [
    ['Port', 'Tons'],
    ['Ambon', 120],
    ['Bitung', 305],
  ]
  const folder = newFolder({ 'cargo.xlsx': await writeXlsx({ sheets: [{ name: 'Cargo', rows }] }) })

  const sql = 'select sum(tons) from cargo'
  const printed = await riset(['query', 'cargo.xlsx', '--json', '--sql', sql], folder)

  expect(JSON.parse(printed).rows).toEqual([[425]])
})

test('outside the checkout, it writes slides on a folder', async () => {
  const library = newFolder({ 'cocoa.md': '# Cocoa\n\nCocoa exports were 4,210 tons in 2031.' })
  const folder = newFolder()

  await riset(
    ['ask', '--offline', '--library', library, '--out', 'a.pptx', 'cocoa exports'],
    folder,
  )

  const slides = unzipSync(await readFile(join(folder, 'a.pptx')), {
    filter: ({ name }) => name.startsWith('ppt/slides/slide'),
  })
  const xml = Object.values(slides).map((bytes) => strFromU8(bytes))
  expect(xml.join()).toContain('Cocoa exports were 4,210 tons in 2031.')
})
