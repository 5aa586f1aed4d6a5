import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { manifest } from '../../support/fake-slack.ts'
import { CHANNEL_TYPES, messageEventIn, SCOPE_OF } from '../../support/slack-rules.ts'

const folder = new URL('../../../src/surfaces/slack/', import.meta.url)
const source = readdirSync(folder)
  .map((file) => readFileSync(new URL(file, folder), 'utf8'))
  .join('\n')
const matches = (pattern) => [...new Set([...source.matchAll(pattern)].map(([, found]) => found))]

test('the manifest asks for the scopes of the methods that Riset calls, and no others', () => {
  const methods = matches(/\bclient\s*\.((?:\w+\s*\.)+\w+)\(/g).map((name) =>
    name.replace(/\s/g, ''),
  )
  if (source.includes('client.filesUploadV2(')) methods.push('files.completeUploadExternal')
  const needed = methods.flatMap((method) =>
    CHANNEL_TYPES.flatMap((type) => SCOPE_OF[method](type) ?? []),
  )

  // Commands, mentions and downloads need a scope, though they call no method.
  expect(new Set(manifest.oauth_config.scopes.bot)).toEqual(
    new Set([...needed, 'commands', 'app_mentions:read', 'files:read']),
  )
})

test('the manifest subscribes to the events that Riset hears, and no others', () => {
  const stored = /type: z\.enum\(\[(.*)\]\)/.exec(source)[1].match(/\w+/g)
  const heard = [
    ...stored,
    ...matches(/type: z\.literal\('(agent_\w+)'/g),
    ...matches(/app\.event\('(\w+)'/g),
  ]
  const events = heard.flatMap((type) =>
    type === 'message' ? CHANNEL_TYPES.map(messageEventIn) : type,
  )

  expect(manifest.settings.event_subscriptions.bot_events).toEqual(events)
})

test('the app is an agent, with a description that Slack has room for', () => {
  expect(manifest.features.agent_view.agent_description).toMatch(/^.{1,300}$/)
})

test('the command’s text arrives escaped, as intake expects', () => {
  expect(manifest.features.slash_commands).toMatchObject([
    { command: '/riset', should_escape: true },
  ])
})
