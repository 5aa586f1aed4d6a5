import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { gunzipSync } from 'node:zlib'

const FOLDER = new URL('../fixtures/', import.meta.url)

/** One backup for each release. */
export const FIXTURES = readdirSync(FOLDER).filter((name) => name.endsWith('.gz'))

export const fixture = (name = 'backup-0.1.0.gz') => fileURLToPath(new URL(name, FOLDER))

export const entriesIn = (file) =>
  gunzipSync(readFileSync(file))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** Each table of a backup by name, with its rows as objects. */
export function tablesIn(file) {
  const tables = []
  for (const entry of entriesIn(file)) {
    if (entry.type === 'table') tables.push({ ...entry, rows: [] })
    const { columns, rows } = tables.at(-1) ?? {}
    for (const row of entry.rows ?? []) {
      rows.push(Object.fromEntries(columns.map((name, index) => [name, row[index]])))
    }
  }
  return Object.fromEntries(tables.map((table) => [table.name, table]))
}

/** Gives the fake Slack the channels of a backup's threads, with their roots and cards. */
export function channelsFor(slack, file) {
  const channels = {}
  for (const { channel, root, card } of tablesIn(file).threads.rows) {
    const id = channel.split(':')[1]
    channels[id] ??= slack.addChannel({ id })
    for (const ts of new Set([root, card].filter(Boolean))) {
      channels[id].messages.push({ ts, channel: id, user: 'UBOT', text: '', edits: [] })
    }
  }
  return channels
}
