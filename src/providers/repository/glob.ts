import picomatch from 'picomatch'
import { onDemand } from '../../lib/on-demand.ts'
import type { Filter } from './options.ts'

const emoji = onDemand<typeof import('node-emoji')>('node-emoji')

/** Only `*`, `?` and `{a,b}` are special: names such as `Test (linux)` and `x[bot]` are common. */
const LITERAL = /[()[\]|+!@\\]/g

/** Whether a filter's pattern fits a value, whatever its case. */
export function fits({ field, pattern }: Filter, value: string): boolean {
  const [wanted, given] = [normal(pattern), normal(value)]
  if (wanted === given) return true
  const glob = wanted.replace(LITERAL, '\\$&')
  if (field === 'path') return picomatch.isMatch(given, pathGlobs(glob), { dot: true })
  // In a name a slash is a character like any other, so `branch:*` covers `fix/login`.
  const flat = (text: string): string => text.replaceAll('/', '\u2215')
  return picomatch.isMatch(flat(given), flat(glob), { dot: true })
}

/** A folder covers what is in it, and a bare name is found at any depth. */
function pathGlobs(glob: string): string[] {
  const path = glob.replace(/^\.?\/|\/$/g, '') || '**'
  const anchored = glob.includes('/') ? path : `**/${path}`
  return [anchored, `${anchored}/**`]
}

/** Slack sends an emoji by its name, and GitHub has it either way. */
function normal(text: string): string {
  return emoji().emojify(text.toLowerCase()).replaceAll('\ufe0f', '')
}
