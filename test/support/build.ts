import { execFileSync } from 'node:child_process'
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
export const DIST = join(ROOT, 'dist')
const SOURCE = join(ROOT, 'src')
const TSCONFIG = join(ROOT, 'tsconfig.json')

/** Paths within the folder, less the ending. */
export function modulesIn(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(ending))
    .map((path) => path.slice(0, -ending.length))
}

/**
 * Threads, the parser's processes and commands run from dist/, so it must be what src/ says now.
 * Only what has changed is compiled, with no check of its types.
 */
export function refreshDist(scratch: string): void {
  const modules = modulesIn(SOURCE, '.ts')
  const configuredAt = changedAt(TSCONFIG)
  const stale = modules.filter((name) => {
    const editedAt = Math.max(changedAt(join(SOURCE, `${name}.ts`)), configuredAt)
    return !name.endsWith('.d') && changedAt(join(DIST, `${name}.js`)) <= editedAt
  })
  if (stale.length > 0) compile(stale, join(scratch, 'tsconfig.json'))
  const known = new Set(modules)
  for (const name of modulesIn(DIST, '.js')) if (!known.has(name)) rmSync(join(DIST, `${name}.js`))
}

/** A file that is moved into place keeps its `mtime`, but not its `ctime`. */
function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0
}

function compile(modules: string[], project: string): void {
  const compilerOptions = { noCheck: true, noResolve: true, types: [] }
  const files = modules.map((name) => join(SOURCE, `${name}.ts`))
  writeFileSync(project, JSON.stringify({ extends: TSCONFIG, compilerOptions, files, include: [] }))
  execFileSync(join(ROOT, 'node_modules/.bin/tsc'), ['--project', project], { stdio: 'inherit' })
}
