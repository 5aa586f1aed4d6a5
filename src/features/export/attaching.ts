import type { Db } from '../../db/schema.ts'
import { findRun } from '../../db/tables/runs.ts'
import { messages } from '../../i18n/messages.ts'
import type { Log } from '../../lib/log.ts'
import { untilAborted } from '../../lib/waiting.ts'
import type { MadeFile } from '../../report/export.ts'
import type { Privacy } from '../../report/privacy.ts'
import type { FileDelivery } from '../../threads/feature.ts'
import type { Delivered, Surface } from '../../threads/surface.ts'
import { refusalFor } from '../../threads/withholding.ts'
import { withCorrections } from '../corrections/caveats.ts'
import { makeFile } from './files.ts'

export interface ExportNeeds {
  db: Db
  surface: Surface
  access: Privacy
  log: Log
}

/** Slack takes files at another host, which a firewall may block. The thread's answers wait behind one. */
const UPLOAD_PATIENCE_MS = 2 * 60 * 1000

/** Makes a file when its turn to be posted comes. Whatever keeps it from the thread is said there. */
export async function attach(
  { db, surface, access, log }: ExportNeeds,
  delivery: FileDelivery,
): Promise<Delivered> {
  const { runId, wanted, isUnasked } = delivery.content
  const { thread, signal } = delivery
  const { upload } = surface
  if (isUnasked && !surface.takesUnaskedFiles(thread)) return 'refused'
  const say = (text: string): Promise<Delivered> =>
    surface.notify({ ...delivery, content: { type: 'notice', text } })

  const { outcome } = (await findRun(db, runId)) ?? {}
  const { language } = outcome ?? thread
  const { sharing, details } = messages[language]
  if (!outcome) return say(details.gone)
  const name = 'chart' in wanted ? sharing.chart : sharing.formats[wanted.format]
  const corrected = await withCorrections(db, outcome)
  // A long document can take longer to make than a stop may.
  const file = await untilAborted(makeFile(corrected, wanted), signal).catch(
    (error: unknown): MadeFile | undefined => {
      signal.throwIfAborted()
      log.error({ run: runId, err: error }, 'a file could not be made')
      return undefined
    },
  )
  if (!file) return say(sharing.notMade(name))
  const bar = await access.barOn(thread.channel, thread, signal)
  if (bar) return isUnasked ? 'refused' : say(refusalFor(bar, language))
  const refusal = await upload({ ...delivery, content: file }).catch((error: unknown) => {
    if (!isOverdue(delivery)) throw error
    log.error({ run: runId, err: error }, 'an upload was given up')
    return 'upload_failed'
  })
  return refusal ? say(sharing.notUploaded(name, refusal)) : 'sent'
}

function isOverdue({ isRetry, createdAt, signal }: FileDelivery): boolean {
  return isRetry && !signal.aborted && Date.now() - createdAt.getTime() > UPLOAD_PATIENCE_MS
}
