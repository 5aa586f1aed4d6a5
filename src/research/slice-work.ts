import type { Slice, Step, TranscriptEntry } from '../db/tables/slices.ts'
import type { Language } from '../i18n/language.ts'
import type { RunError } from '../i18n/messages.ts'
import { amountsOf, type Checked, check, problemIfUnjudged } from '../report/checks.ts'
import { type Finding, mergeFindings, type OfferedFinding } from '../report/finding.ts'
import type { Passage } from '../report/source.ts'
import { inert } from './agents/prompt.ts'
import { withMeasurements } from './data/measured.ts'
import { fillsOf } from './grid/fills.ts'
import type { Evidence, RunState } from './run.ts'

/** A slice while it is worked on, by its researcher and by those who read parts for it. */
export interface SliceWork {
  slice(): Slice
  change(changes: Partial<Slice>): void
  log(type: TranscriptEntry['type'], texts: string[]): void
  save(): Promise<void>
  /** Adds those that the passages bear out, up to `most`, and returns the objections to the others. */
  addFindings(offered: OfferedFinding[], shown: Passage[], most: number): Added
  /** Aborted when someone stops the worker, or its time is up. That runs from the first model call. */
  startClock(): Clock
}

export interface Added {
  findings: Finding[]
  /** For the researcher. Empty if there are none. */
  objections: string
  isOverLimit: boolean
}

export interface Clock {
  signal(): AbortSignal
  end(): void
}

export function startWork(run: RunState & Evidence, stored: Slice): SliceWork {
  let slice = stored
  const change: SliceWork['change'] = (changes) => {
    slice = { ...slice, ...changes }
  }
  const log: SliceWork['log'] = (type, texts) =>
    change({ transcript: [...slice.transcript, ...texts.map((text) => ({ type, text }))] })

  return {
    change,
    log,
    slice: () => slice,
    save: () => run.saveSlice(slice),
    startClock: () => startClock(run, slice.number),
    addFindings(offered, shown, most) {
      const context = { ...run.verifyContext, passages: new Map(shown.map((one) => [one.id, one])) }
      const checked = offered.map((finding) => ({
        ...check({ kind: 'fact', ...finding, restsOn: [] }, context),
        finding,
      }))
      const sound = checked.filter(({ problem }) => !problem)
      const findings = sound.slice(0, Math.max(most, 0)).map(
        ({ finding, ...rest }): Finding => ({
          ...withMeasurements(finding, context),
          ...fillsOf(finding, run.checkpoint.grid, context),
          ...(finding.chapter && { chapter: finding.chapter }),
          ...(isChecked(rest, context.language) && { isChecked: true }),
        }),
      )
      const refused = checked.flatMap(({ finding, problem }) =>
        problem ? `“${finding.text}” ${problem}` : [],
      )
      log(
        'recorded',
        findings.map(({ text }) => text),
      )
      log('refused', refused)
      change({ findings: mergeFindings([...slice.findings, ...findings]) })
      const lead = 'These were refused. Correct them, and send no other again:'
      return {
        findings,
        objections: refused.length > 0 ? [lead, ...refused.map(inert)].join('\n') : '',
        isOverLimit: sound.length > findings.length,
      }
    },
  }
}

function isChecked(checked: Checked, language: Language): boolean {
  return amountsOf(checked).length > 0 && !problemIfUnjudged(checked, language)
}

/** All the passages that a slice's researchers were shown. */
export function shownIn(
  steps: Step[],
  { passageStore }: Pick<Evidence, 'passageStore'>,
): Passage[] {
  return passageStore.lookUp(steps.flatMap(({ passageIds }) => passageIds))
}

function startClock(run: RunState, slice: number): Clock {
  const overtime = new AbortController()
  const signal = AbortSignal.any([overtime.signal, run.runInbox.stopOf(slice)])
  let timer: NodeJS.Timeout | undefined
  return {
    signal() {
      timer ??= setTimeout(
        () => overtime.abort('overtime' satisfies RunError),
        run.workerTimeoutMs,
      ).unref()
      return signal
    },
    end: () => clearTimeout(timer),
  }
}
