import { readFileSync } from 'node:fs'
import { parse } from 'yaml'
import { UsageError } from '../../lib/errors.ts'
import { isUrl } from '../../lib/urls.ts'

/** The parts of it that Riset reads or changes. */
export interface Manifest {
  features: { slash_commands: { url?: string }[] }
  oauth_config: { scopes: { bot: string[] } }
  settings: {
    event_subscriptions: { request_url?: string }
    interactivity: { request_url?: string }
    socket_mode_enabled: boolean
  }
}

const FILE = new URL('../../../manifest.yml', import.meta.url)
const EVENTS_PATH = '/slack/events'

/** For HTTP if it is told where Slack reaches Riset, and else for Socket Mode. */
export function manifestFor(publicUrl?: string): Manifest {
  const manifest: Manifest = parse(readFileSync(FILE, 'utf8'))
  if (publicUrl === undefined) return manifest
  const url = eventsUrlAt(publicUrl)
  const { features, settings } = manifest
  for (const command of features.slash_commands) command.url = url
  settings.event_subscriptions.request_url = url
  settings.interactivity.request_url = url
  settings.socket_mode_enabled = false
  return manifest
}

export function linkToCreate(manifest: Manifest): string {
  const encoded = encodeURIComponent(JSON.stringify(manifest))
  return `https://api.slack.com/apps?new_app=1&manifest_json=${encoded}`
}

function eventsUrlAt(publicUrl: string): string {
  const url = isUrl(publicUrl) ? new URL(publicUrl) : undefined
  if (url?.protocol !== 'https:' || url.href !== url.origin + url.pathname) {
    throw new UsageError('--url must be a plain https address, such as https://riset.example.com')
  }
  const base = url.href.replace(/\/+$/, '')
  return base.endsWith(EVENTS_PATH) ? base : base + EVENTS_PATH
}
