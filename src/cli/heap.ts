import { PerformanceObserver } from 'node:perf_hooks'
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8'

// V8 sizes its heap by the machine's memory and not by the program's need. Its options for sizes are
// read before any code runs, and a `#!` line cannot pass them everywhere. Those for growth are read as it goes.

const MEBIBYTE = 1024 * 1024
/** By itself V8 lets the old generation reach four times what is alive before it collects. */
const OLD_GROWTH_PERCENT = 15
/** To optimise a longer function takes tens of megabytes, which malloc then keeps for that thread. */
const MAX_OPTIMISED_BYTECODE = 4000
/** Each half of the young generation. Node 24 allows 64 MiB. */
const YOUNG_BYTES = 8 * MEBIBYTE
/** Earlier versions stop at 16 MiB by themselves, and later ones have not been tried. */
const HAS_LARGE_YOUNG_GENERATION = /^2[34]\./.test(process.versions.node)

/** For a process that stays up. Call it before the application is loaded. Node's own options win. */
export function limitHeapGrowth(): void {
  // biome-ignore lint/style/noProcessEnv: It is Node's own, and no setting of Riset's.
  const given = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ').replaceAll('_', '-')
  if (!/--heap-growing-percent|--initial-old-space-size/.test(given))
    setFlagsFromString(`--heap-growing-percent=${OLD_GROWTH_PERCENT}`)
  if (!given.includes('--max-optimized-bytecode-size'))
    setFlagsFromString(`--max-optimized-bytecode-size=${MAX_OPTIMISED_BYTECODE}`)
  if (HAS_LARGE_YOUNG_GENERATION && !given.includes('-semi-space-size')) limitYoungGeneration()
}

/** V8 shrinks it when idle, so it is allowed to double again whenever that fits. */
function limitYoungGeneration(): void {
  const canDouble = (): boolean => youngBytes() * 2 <= YOUNG_BYTES
  let factor = 2
  function adjust(): void {
    const wanted = canDouble() ? 2 : 1
    if (wanted !== factor) setFlagsFromString(`--semi-space-growth-factor=${wanted}`)
    factor = wanted
  }
  // Loading gives the observer no turn, so the full size is reached first. What survives makes it grow.
  const survivors: number[][] = []
  while (canDouble() && survivors.length < 1000) survivors.push(new Array(8192).fill(0))
  adjust()
  new PerformanceObserver(adjust).observe({ entryTypes: ['gc'] })
  // Threads share the factor, so theirs must begin at a useful size.
  setFlagsFromString('--min-semi-space-size=4')
}

function youngBytes(): number {
  const young = getHeapSpaceStatistics().find((space) => space.space_name === 'new_space')
  return young ? young.space_used_size + young.space_available_size : YOUNG_BYTES
}
