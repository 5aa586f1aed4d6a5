import type { HomeView, KnownBlock, ModalView } from '@slack/types'
import type { ListedRun } from '../db/tables/runs.ts'
import type { Button } from '../evidence/notice.ts'
import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { type RunDetails, summariseRun, type Worker } from '../runs/details.ts'
import { runLines, transcriptLines, workerLines } from '../runs/details-text.ts'
import { clip } from '../text.ts'
import { actionBlocks, detailsButton, inThread, type SlackButton, stopButton } from './buttons.ts'
import { channelOf } from './channels.ts'
import { LIMITS } from './limits.ts'
import { intoMessages, joinBlocks } from './split.ts'
import { escapeMrkdwn } from './text.ts'
import { section } from './views.ts'

export const COMPOSE = 'tell-worker'

const MAX_TOPIC_CHARACTERS = 150

export function detailsModal(run: RunDetails | undefined): ModalView {
  if (!run) return modal(messages.en.button.details, [section(messages.en.details.gone)])
  const workers = run.workers.flatMap((worker): KnownBlock[] => [
    { type: 'divider' },
    // A worker's findings can be long. Its transcript has them all.
    ...sections(workerLines(worker, run.language)).slice(0, 2),
    ...actionBlocks(workerButtons(run, worker)),
  ])
  return modal(messages[run.language].button.details, [...sections(runLines(run)), ...workers])
}

export function transcriptModal({ language }: RunDetails, worker: Worker): ModalView {
  const lines = [worker.name, ...transcriptLines(worker, language)]
  return modal(messages[language].button.transcript, sections(lines))
}

export function composeModal({ id, threadId, language }: RunDetails, worker: Worker): ModalView {
  const words = messages[language].button
  const input: KnownBlock = {
    type: 'input',
    block_id: COMPOSE,
    label: { type: 'plain_text', text: worker.name },
    element: { type: 'plain_text_input', action_id: COMPOSE, multiline: true },
  }
  const action = { type: 'tell-worker', runId: id, slice: worker.number, text: '' }
  return {
    ...modal(words.message, [input]),
    callback_id: COMPOSE,
    private_metadata: JSON.stringify({ threadId, action }),
    submit: { type: 'plain_text', text: words.send },
  }
}

/** In the language of the newest run, since Slack's own setting has no Indonesian. */
export function homeView(runs: ListedRun[]): HomeView {
  const language: Language = runs[0]?.request.language ?? 'en'
  const words = messages[language].details
  const entries = runs.flatMap((run) => {
    const { id, threadId, topic, state } = summariseRun(run)
    const title = escapeMrkdwn(clip(topic.replaceAll('\n', ' '), MAX_TOPIC_CHARACTERS))
    const stop = run.finishedAt ? [] : [stopButton(threadId, id, language)]
    return [
      section(`*${title}*\n${words.state[state]} · <#${channelOf(run)}>`),
      ...actionBlocks([...stop, detailsButton(id, language)]),
    ]
  })
  const heading: KnownBlock = { type: 'header', text: { type: 'plain_text', text: words.home } }
  return {
    type: 'home',
    blocks: [heading, ...(runs.length > 0 ? entries : [section(words.nothingYet)])],
  }
}

function workerButtons(
  { id: runId, threadId, language }: RunDetails,
  worker: Worker,
): SlackButton[] {
  const words = messages[language].button
  const slice = worker.number
  const opens = (label: string, view: 'transcript' | 'compose'): SlackButton => ({
    label,
    click: { view, runId, slice },
  })
  const does = (label: string, type: 'dig' | 'stop-worker'): SlackButton[] =>
    inThread(threadId, [{ label, action: { type, runId, slice } } satisfies Button])
  const live = [...does(words.stop, 'stop-worker'), opens(words.message, 'compose')]
  return [
    ...(worker.state === 'running' ? live : []),
    ...(worker.state === 'done' ? does(words.dig, 'dig') : []),
    opens(words.transcript, 'transcript'),
  ]
}

function sections(lines: string[]): KnownBlock[] {
  const block = { parts: lines.map(escapeMrkdwn), joiner: '\n' }
  return intoMessages([block], LIMITS.sectionCharacters).map(joinBlocks).map(section)
}

export function modal(title: string, blocks: KnownBlock[]): ModalView {
  return { type: 'modal', title: { type: 'plain_text', text: title }, blocks }
}
