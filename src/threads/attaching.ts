import type { NoticeContent } from '../db/tables/posts.ts'
import { type MadeFile, makeFile } from '../export/files.ts'
import { messages } from '../i18n/messages.ts'
import type { Log } from '../log.ts'
import { untilAborted } from '../waiting.ts'
import type { Reveal } from './revealing.ts'
import type { Delivered, Delivery, Surface } from './surface.ts'

type File = NonNullable<NoticeContent['file']>

export type Attach = (delivery: Delivery<File>) => Promise<Delivered>

/** Slack takes files at another host, which a firewall may block. The thread's answers wait behind one. */
const UPLOAD_PATIENCE_MS = 2 * 60 * 1000

/** Makes a file when its turn to be posted comes. Whatever keeps it from the thread is said there. */
export function createAttach(surface: Surface, reveal: Reveal, log: Log): Attach {
  return async (delivery) => {
    const { runId, wanted, isUnasked } = delivery.content
    const { upload } = surface
    if (isUnasked && !surface.takesUnaskedFiles) return 'refused'
    const say = (text: string): Promise<Delivered> =>
      surface.notify({ ...delivery, content: { type: 'notice', text } })

    const revealed = await reveal(runId)
    const { sharing, evidence, details } =
      messages[revealed?.outcome.language ?? delivery.thread.language]
    if (!revealed) return say(details.gone)
    if (revealed.isWithheld) return isUnasked ? 'refused' : say(evidence.withheld)
    const name = 'chart' in wanted ? sharing.chart : sharing.formats[wanted.format]
    // A long document can take longer to make than a stop may.
    const file = await untilAborted(makeFile(revealed.outcome, wanted), delivery.signal).catch(
      (error: unknown): MadeFile | undefined => {
        delivery.signal.throwIfAborted()
        log.error({ run: runId, err: error }, 'a file could not be made')
        return undefined
      },
    )
    if (!file) return say(sharing.notMade(name))
    const refusal = await upload({ ...delivery, content: file }).catch((error: unknown) => {
      if (!isOverdue(delivery)) throw error
      log.error({ run: runId, err: error }, 'an upload was given up')
      return 'upload_failed'
    })
    return refusal ? say(sharing.notUploaded(name, refusal)) : 'sent'
  }
}

function isOverdue({ isRetry, createdAt, signal }: Delivery<File>): boolean {
  return isRetry && !signal.aborted && Date.now() - createdAt.getTime() > UPLOAD_PATIENCE_MS
}
