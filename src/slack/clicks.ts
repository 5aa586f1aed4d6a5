import type { BlockButtonAction, ViewSubmitAction } from '@slack/bolt'
import type { ModalView } from '@slack/types'
import { listRecentRuns } from '../db/tables/runs.ts'
import type { Action } from '../evidence/notice.ts'
import { messages } from '../i18n/messages.ts'
import { describeRun } from '../runs/details.ts'
import { type Click, parseClick } from './buttons.ts'
import { channelsOf, isSharedNow } from './channels.ts'
import { EVIDENCE, evidenceModal } from './evidence-modal.ts'
import { choicesIn, exportModal } from './export-modal.ts'
import type { Intake } from './intake.ts'
import { COMPOSE, composeModal, detailsModal, homeView, transcriptModal } from './modals.ts'
import { respond } from './posting.ts'
import { takeCommand } from './slash.ts'

const RUNS_AT_HOME = 20

/** Stores what a click asks for, then acknowledges it, and then opens whatever it shows. */
export async function takeClick(
  intake: Intake,
  body: BlockButtonAction,
  ack: () => Promise<void>,
): Promise<void> {
  const { user, channel, message, view, trigger_id, actions } = body
  const { client } = intake.api
  const value = actions[0]?.value
  const click = parseClick(value)
  if (!(await intake.admits(user.id))) {
    await ack()
    const text = messages.en.intake.outsider
    if (channel) await client.chat.postEphemeral({ channel: channel.id, user: user.id, text })
  } else if ('command' in click) {
    const { response_url: responseUrl } = body
    const slash = { text: click.command, user: user.id, channel: channel?.id ?? '', responseUrl }
    // The acknowledgement of a click shows nothing.
    await takeCommand(intake, { ...slash, triggerId: trigger_id }, async (answer) => {
      await ack()
      await respond(responseUrl, typeof answer === 'string' ? { text: answer } : answer)
    })
  } else if ('action' in click) {
    // Each button works once, whoever clicks it and however often.
    const key = `slack:click:${message?.ts ?? 'view'}:${value}`
    // A channel can have been shared since the button was posted, and a click does not say.
    const thread = await intake.reception.find({ id: click.threadId })
    const isShared = thread && readsSources(click.action) && (await isSharedNow(intake.api, thread))
    await intake.reception.click(click.threadId, { key, author: user.id, isShared }, click.action)
    await ack()
    if (view?.type === 'home') await showHome(intake, user.id)
  } else {
    await ack()
    const opened = { trigger_id, view: await modalFor(intake, click) }
    if (view?.callback_id === EVIDENCE)
      await client.views.update({ view_id: view.id, view: opened.view })
    else await (view?.type === 'modal' ? client.views.push(opened) : client.views.open(opened))
  }
}

/** Takes a message for a worker, or the choice of an export. */
export async function takeSubmission(
  { reception }: Intake,
  { user, view }: ViewSubmitAction,
): Promise<void> {
  const click = parseClick(view.private_metadata)
  if (!('action' in click)) return
  const text = view.state.values[COMPOSE]?.[COMPOSE]?.value ?? ''
  const input = { key: `slack:view:${view.id}`, author: user.id }
  const { threadId, action } = click
  if (action.type === 'tell-worker') await reception.click(threadId, input, { ...action, text })
  if (action.type === 'export')
    await reception.click(threadId, input, { ...action, ...choicesIn(view) })
}

export async function showHome({ api, admits, db }: Intake, user: string): Promise<void> {
  const channels = (await admits(user)) ? await channelsOf(api, user) : []
  const view = homeView(await listRecentRuns(db, RUNS_AT_HOME, channels))
  await api.client.views.publish({ user_id: user, view })
}

async function modalFor(
  { db, reveal }: Intake,
  click: Extract<Click, { view: string }>,
): Promise<ModalView> {
  if (click.view === 'export') return exportModal(click)
  if (click.view === 'evidence') return evidenceModal(await reveal(click.runId), click.page)
  const run = await describeRun(db, click.runId)
  const worker = click.view !== 'details' && run?.workers[click.slice - 1]
  if (!run || !worker) return detailsModal(run)
  return (click.view === 'compose' ? composeModal : transcriptModal)(run, worker)
}

function readsSources({ type }: Action): boolean {
  return type === 'retry' || type === 'show-found' || type === 'dig'
}
