import { textOf as blockText } from '../documents/document.ts'
import { WORDS_IN_A_ROW, wordsOf } from '../documents/ranking/keys.ts'
import { asksForGist, linksIn } from '../report/given.ts'
import type { Request, Submission } from '../report/request.ts'
import type { Excerpt } from '../report/source.ts'
import type { LoadedAttachments } from './attachments.ts'
import type { KindTraits } from './kind-traits.ts'

/** Keeps what was submitted for checking in a thread out of its evidence, and off the web. */
export interface Submitted {
  texts: string[]
  /** The attachments that are part of this run's own submission. */
  files: LoadedAttachments['read']
  without(attached: LoadedAttachments): LoadedAttachments
  isCopy(excerpt: Excerpt): boolean
}

/** A passage counts as a copy when this share of its runs of words are a submission's. */
const MIN_COPIED_SHARE = 0.6

export function submittedOf(
  earlier: Submission[],
  request: Request,
  attached: LoadedAttachments,
  kind: KindTraits,
): Submitted {
  const all = request.submission ? [...earlier, request.submission] : earlier
  const filesOf = ({ files = [] }: Submission): LoadedAttachments['read'] =>
    attached.read.filter(({ url }) => files.includes(url))
  const texts = [...all.map(({ text }) => text), ...all.flatMap(filesOf).map(textOf)]
  // A follow-up is still about the check. A summary or a new report may draw on the file.
  const isFollowUp = kind.isFollowUp === true && !asksForGist(request.topic)
  const isBarred = all.length > 0 && (request.submission !== undefined || isFollowUp)
  const barred = isBarred ? all.flatMap(({ files = [] }) => files) : []
  // A message's links became attachments if it was said in the thread before it was submitted.
  const links = linksIn(request.submission?.text ?? '')
  return {
    texts,
    files: request.submission ? filesOf(request.submission) : [],
    without: ({ read, skipped }) => ({
      read: read.filter(({ url }) => !barred.includes(url) && !links.includes(url)),
      skipped,
    }),
    isCopy: isBarred ? copyTest(texts) : (): boolean => false,
  }
}

export function textOf({ document }: Pick<LoadedAttachments['read'][number], 'document'>): string {
  return document.blocks.map(blockText).join('\n')
}

function copyTest(texts: string[]): (excerpt: Excerpt) => boolean {
  // Another format of the same draft may break its lines elsewhere.
  const lines = texts.flatMap((text) => text.split('\n'))
  const known = new Set([...texts, ...lines].flatMap(runsOf))
  return ({ text }) => {
    const runs = text.split('\n').flatMap(runsOf)
    return runs.filter((run) => known.has(run)).length >= runs.length * MIN_COPIED_SHARE
  }
}

/** A line that is shorter than a run is one by itself. */
function runsOf(text: string): string[] {
  const words = wordsOf(text)
  const length = Math.max(words.length - WORDS_IN_A_ROW + 1, Math.min(words.length, 1))
  return Array.from({ length }, (_, n) => words.slice(n, n + WORDS_IN_A_ROW).join(' '))
}
