import type { BlockButtonAction, ViewSubmitAction } from '@slack/bolt'
import type { ModalView } from '@slack/types'
import { saveVote } from '../../db/tables/feedback.ts'
import { findRun, type ListedRun, listRecentRuns } from '../../db/tables/runs.ts'
import { describeRun, type RunDetails } from '../../research/details.ts'
import { dayIn } from '../../research/spend/budgets.ts'
import { modal, section } from './blocks.ts'
import { type Click, parseClick, type ThreadClick } from './buttons.ts'
import { channelKey, channelsOf } from './channels.ts'
import { EVIDENCE, evidenceModal } from './evidence-modal.ts'
import { choicesIn, exportModal } from './export-modal.ts'
import type { Intake } from './intake.ts'
import { composeModal, detailsModal, homeView, messageIn, transcriptModal } from './modals.ts'
import { turnAway } from './people.ts'
import { respond } from './posting.ts'
import { takeCommand } from './slash.ts'

const RUNS_AT_HOME = 20

/** Stores what a click asks for, then acknowledges it, and then opens whatever it shows. */
export async function takeClick(
  intake: Intake,
  body: BlockButtonAction,
  ack: () => Promise<void>,
): Promise<void> {
  const { user, channel, view, actions } = body
  const click = parseClick(actions[0]?.value)
  if (!(await intake.admits(user.id))) {
    await ack()
    if (channel) await turnAway(intake.api, { channel: channel.id, user: user.id }, 'en')
  } else if ('command' in click) {
    await giveCommand(intake, body, click.command, ack)
  } else if ('isGood' in click) {
    await storeVote(intake, body, click)
    await ack()
  } else if ('action' in click) {
    await storeAction(intake, body, click)
    await ack()
    if (view?.type === 'home') await showHome(intake, user.id)
  } else {
    await ack()
    await showModal(intake, body, await modalFor(intake, click))
  }
}

/** The acknowledgement of a click shows nothing, so the answer follows it. */
function giveCommand(
  intake: Intake,
  { user, channel, trigger_id: triggerId, response_url: responseUrl }: BlockButtonAction,
  text: string,
  ack: () => Promise<void>,
): Promise<void> {
  const slash = { text, user: user.id, channel: channel?.id ?? '', triggerId, responseUrl }
  return takeCommand(intake, slash, async (answer) => {
    await ack()
    await respond(responseUrl, typeof answer === 'string' ? { text: answer } : answer)
  })
}

async function storeAction(
  { router }: Intake,
  { user, message, actions, trigger_id: triggerId }: BlockButtonAction,
  { threadId, action }: ThreadClick,
): Promise<void> {
  // Any other button works once, whoever clicks it and however often.
  const isRepeatable = action.type === 'say' && action.isRepeatable
  const click = isRepeatable ? triggerId : `${message?.ts ?? 'view'}:${actions[0]?.value}`
  const key = `slack:click:${click}`
  await router.click(threadId, { key, author: user.id }, action)
}

async function storeVote(
  { api, db, available: { access, budgetConfig } }: Intake,
  body: BlockButtonAction,
  vote: Extract<Click, { isGood: boolean }>,
): Promise<void> {
  const channel = body.channel && channelKey(api, body.channel.id)
  if (!channel || !access.serves(channel)) return
  const day = dayIn(budgetConfig.budgets.zone, budgetConfig.now())
  await saveVote(db, { ...vote, person: body.user.id, channel, day })
}

/** A page of evidence replaces the one that is open. Any other modal goes on top of its opener. */
async function showModal(
  { api: { client } }: Intake,
  { view: opener, trigger_id }: BlockButtonAction,
  view: ModalView,
): Promise<void> {
  if (opener?.callback_id === EVIDENCE) await client.views.update({ view_id: opener.id, view })
  else if (opener?.type === 'modal') await client.views.push({ trigger_id, view })
  else await client.views.open({ trigger_id, view })
}

/** Takes a message for a worker, or the choice of an export. */
export async function takeSubmission(
  { router }: Intake,
  { user, view }: ViewSubmitAction,
): Promise<void> {
  const click = parseClick(view.private_metadata)
  if (!('action' in click)) return
  const input = { key: `slack:view:${view.id}`, author: user.id }
  const { threadId, action } = click
  if (action.type === 'tell-worker')
    await router.click(threadId, input, { ...action, text: messageIn(view) })
  if (action.type === 'export')
    await router.click(threadId, input, { ...action, ...choicesIn(view) })
}

export async function showHome(intake: Intake, user: string): Promise<void> {
  const { api, admits, db } = intake
  const channels = (await admits(user)) ? await channelsOf(api, user) : []
  const runs = await listRecentRuns(db, RUNS_AT_HOME, channels)
  const view = homeView(await Promise.all(runs.map((run) => asListed(intake, run))))
  await api.client.views.publish({ user_id: user, view })
}

async function asListed({ withholding }: Intake, run: ListedRun): Promise<ListedRun> {
  const { request, threadId } = run
  return { ...run, request: { ...request, topic: await withholding.topic(threadId, request) } }
}

/** Whatever view of a run is asked for, it is made first and then shown only if it may be. */
async function modalFor(
  { db, withholding }: Intake,
  click: Extract<Click, { view: string }>,
): Promise<ModalView> {
  if (click.view === 'export') return exportModal(click)
  const run = await findRun(db, click.runId)
  const view =
    click.view === 'evidence'
      ? evidenceModal(run?.outcome, click.page)
      : workModal(await describeRun(db, click.runId), click)
  const refusal = run && (await withholding.refusal(run.threadId, run.request.language))
  return refusal ? modal(view.title.text, [section(refusal)]) : view
}

function workModal(
  run: RunDetails | undefined,
  click: { view: string; slice?: number },
): ModalView {
  const worker = click.slice && run?.workers[click.slice - 1]
  if (!run || !worker) return detailsModal(run)
  return (click.view === 'compose' ? composeModal : transcriptModal)(run, worker)
}
