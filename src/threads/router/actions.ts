import { type Checkpoint, findRun, type RunRecord } from '../../db/tables/runs.ts'
import { listSlices, type Slice } from '../../db/tables/slices.ts'
import { messages } from '../../i18n/messages.ts'
import { oneLine } from '../../lib/text.ts'
import type { Action } from '../../report/notice.ts'
import { askerWords, lengthRefusal } from '../../report/request.ts'
import { losesWorking } from '../../research/channel-history/channel-history.ts'
import { isTransient } from '../../research/conclude.ts'
import type { Kind } from '../../research/kind.ts'
import { nameOf } from '../../research/progress.ts'
import { stopThread } from '../commands/built-in.ts'
import type { Registry } from '../registry.ts'
import type { ThreadTransaction } from '../transaction.ts'

/** Carries out a click that is no typed command. */
export async function act(
  { kindOf }: Registry,
  tx: ThreadTransaction,
  action: Exclude<Action, { type: 'say' }>,
): Promise<void> {
  if (action.type === 'forget-thread') return tx.forget()

  const run = await findRun(tx.db, action.runId)
  if (run?.threadId !== tx.thread.id) return undefined
  const slices = await listSlices(tx.db, run.id)
  switch (action.type) {
    case 'stop': {
      const notice = run.finishedAt
        ? { text: messages[run.request.language].notice.runEnded }
        : await stopThread(tx, messages[tx.thread.language])
      return notice && tx.say(notice)
    }
    case 'retry': {
      const request = { ...run.request, steers: run.outcome?.heard, isByHand: true }
      if (losesWorking(run.checkpoint)) {
        await tx.start(request, {
          checkpoint: { narrowings: worthKeeping(run, kindOf(request)).narrowings },
        })
        return undefined
      }
      const again = slices.map((slice) => reopened(slice, kindOf(request)))
      await tx.start(request, { slices: again, checkpoint: worthKeeping(run, kindOf(request)) })
      return undefined
    }
    case 'show-found':
      await tx.start(
        { ...run.request, kind: 'quotes', goal: undefined, scheduleId: undefined },
        {
          slices,
          checkpoint: {
            narrowings: run.checkpoint.narrowings,
            continues: run.checkpoint.continues,
          },
        },
      )
      return undefined
    case 'export': {
      const { format, withEvidence } = action
      return tx.say({ text: '', file: { runId: run.id, wanted: { format, withEvidence } } })
    }
    case 'dig':
      return dig(tx, run, slices[action.slice - 1])
    case 'stop-worker':
      return tx.stopRun(run.id, action.slice)
    case 'tell-worker':
      return tellWorker(tx, run.finishedAt ? undefined : action.slice, oneLine(action.text))
  }
}

function reopened(slice: Slice, kind: Kind): Slice {
  const isUnfound = kind.retriesEmptySlices && slice.findings.length === 0
  const open = { ...slice, state: 'open', runError: null } as const
  if (slice.state === 'failed' || isUnfound) return { ...open, steps: [], gaps: [] }
  // One that was cut short goes on from where it was.
  return isTransient(slice.runError ?? undefined) ? open : slice
}

/** A draft that was reviewed and came to nothing would only do so again. */
function worthKeeping({ checkpoint, outcome }: RunRecord, kind: Kind): Checkpoint {
  const { skills, writeRequest, writings, draft, verdicts, grid } = checkpoint
  const wasSpent = outcome?.type === 'report' && outcome.report.mode === 'quotes-only'
  return {
    skills,
    writeRequest,
    grid: grid && { ...grid, secondLooks: {} },
    ...kind.keptOnRetry?.(checkpoint),
    narrowings: checkpoint.narrowings?.filter(({ isDoubt }) => !isDoubt),
    writings: writings && 1,
    ...(wasSpent ? {} : { draft, verdicts }),
  }
}

async function dig(
  tx: ThreadTransaction,
  { request }: RunRecord,
  slice: Slice | undefined,
): Promise<void> {
  if (!slice) return
  const { language } = request
  // A topic counts as a person's words, so only the checked name of the slice goes into it.
  const name = nameOf(slice, { language, passages: new Map(), askerWords: askerWords(request) })
  const topic = messages[language].notice.digTopic(name)
  await tx.say({ text: messages[language].notice.digging })
  await tx.start(
    { kind: 'dig', topic, depth: 'standard', language, canAnswer: false },
    { slices: [{ ...slice, number: 1, round: 0 }] },
  )
}

/** It is a reply like any other, but of the workers only one hears it. */
function tellWorker(tx: ThreadTransaction, slice: number | undefined, text: string): Promise<void> {
  const refusal = lengthRefusal(text, tx.thread.language)
  return refusal ? tx.say({ text: refusal }) : tx.relay('message', text, slice)
}
