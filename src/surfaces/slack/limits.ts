/** Slack's limits, each with a margin, since several are undocumented or measured to be lower. */
export const LIMITS = {
  /** Markdown in one message. Documented as 12,000 characters, and seen to fail at 11,341. */
  markdownBytes: 8000,
  /** Slack turns each heading and table into a block of its own, and takes 50 a message. */
  expandedBlocks: 40,
  /** A table block takes 100 rows. Its 10,000 characters are more than a message's Markdown has. */
  tableRows: 90,
  tableColumns: 20,
  /** A message takes one table block, so more than this in one answer would flood its thread. */
  tableBlocks: 10,
  /** Of a list whose entries have buttons, in one message. Each takes two blocks. */
  entries: 10,
  /** A message's `text` is split, or refused in an edit, near 4,000. */
  textCharacters: 3500,
  sectionCharacters: 2900,
  /** All runs of all replicas share 50 edits a minute. Progress takes 40, and leaves the rest for outcomes. */
  progressIntervalMs: 1500,
  /** Slack's SDKs give 50 statuses a minute, and its reference more. */
  statusIntervalMs: 1200,
  /** Of a session. Slack takes 200, and may count an emoji twice. */
  titleCharacters: 100,
  prompts: 4,
} as const
