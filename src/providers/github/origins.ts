import { isUrl } from '../../lib/urls.ts'
import type { TargetDetails } from '../../report/watch.ts'

export const ACTIONS_APP = 'github-actions'

/** The run of GitHub Actions, and the job in it, that a link of this repository leads to. */
export function actionsLink(
  { url: home }: TargetDetails,
  link: string | undefined,
): { run: string; job?: string } | undefined {
  if (!home || !link?.toLowerCase().startsWith(`${home.toLowerCase()}/`)) return undefined
  const [, run, job] =
    /^\/actions\/runs\/(\d+)(?:\/job\/(\d+))?/.exec(link.slice(home.length)) ?? []
  return run ? { run, job } : undefined
}

/** GitHub ties no status to a check or a deployment. Only their links and senders do. */
export function originsOf(
  watchTarget: TargetDetails,
  link: string | undefined,
  app: string | null | undefined,
): string[] {
  const actions = actionsLink(watchTarget, link)
  if (actions) return [`run:${actions.run}`]
  const site = siteOf(link)
  return [
    ...(site && site !== siteOf(watchTarget.url) ? [`site:${site}`] : []),
    ...(app && app !== ACTIONS_APP ? [`app:${app}`] : []),
  ]
}

/** An app acts under its slug and `[bot]`. A person's token may serve several CIs, and tells nothing. */
export function appOf(sender: { name: string } | undefined): string | undefined {
  return /^(.+)\[bot\]$/.exec(sender?.name ?? '')?.[1]
}

function siteOf(link: string | undefined): string | undefined {
  return link && isUrl(link) ? new URL(link).host.replace(/^(www|app)\./, '') : undefined
}
