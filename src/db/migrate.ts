import { type Migration, Migrator, sql } from 'kysely'
import { threadsAndRuns } from './migrations/0001-threads-and-runs.ts'
import { signals } from './migrations/0002-signals.ts'
import { attachments } from './migrations/0003-attachments.ts'
import { standingResearch } from './migrations/0004-standing-research.ts'
import { operations } from './migrations/0005-operations.ts'
import { privateSources } from './migrations/0006-private-sources.ts'
import { editPaceAndGoalChanges } from './migrations/0007-edit-pace-and-goal-changes.ts'
import { bansInNotes } from './migrations/0008-bans-in-notes.ts'
import { privateConnectors } from './migrations/0009-private-connectors.ts'
import { ocr } from './migrations/0010-ocr.ts'
import { tablesAndOmissions } from './migrations/0011-tables-and-omissions.ts'
import { queries } from './migrations/0012-queries.ts'
import { researchSteps } from './migrations/0013-research-steps.ts'
import { messages } from './migrations/0014-messages.ts'
import { signIns } from './migrations/0015-sign-ins.ts'
import { storedDocuments } from './migrations/0016-stored-documents.ts'
import { feedbackAndSessions } from './migrations/0017-feedback-and-sessions.ts'
import { corrections } from './migrations/0018-corrections.ts'
import { passageComparisons } from './migrations/0019-passage-comparisons.ts'
import { people } from './migrations/0021-people.ts'
import { activity } from './migrations/0022-activity.ts'
import type { Db } from './schema.ts'

/** A released migration is never edited. Add the next one here. */
const MIGRATIONS: Record<string, Migration> = {
  '0001-threads-and-runs': { up: threadsAndRuns },
  '0002-signals': { up: signals },
  '0003-attachments': { up: attachments },
  '0004-standing-research': { up: standingResearch },
  '0005-operations': { up: operations },
  '0006-private-sources': { up: privateSources },
  '0007-edit-pace-and-goal-changes': { up: editPaceAndGoalChanges },
  '0008-bans-in-notes': { up: bansInNotes },
  '0009-private-connectors': { up: privateConnectors },
  '0010-ocr': { up: ocr },
  '0011-tables-and-omissions': { up: tablesAndOmissions },
  '0012-queries': { up: queries },
  '0013-research-steps': { up: researchSteps },
  '0014-messages': { up: messages },
  '0015-sign-ins': { up: signIns },
  '0016-stored-documents': { up: storedDocuments },
  '0017-feedback-and-sessions': { up: feedbackAndSessions },
  '0018-corrections': { up: corrections },
  '0019-passage-comparisons': { up: passageComparisons },
  '0021-people': { up: people },
  '0022-activity': { up: activity },
}

export const MIGRATION_NAMES = Object.keys(MIGRATIONS)

/** For a restore, which needs them within its own transaction. They are not recorded. */
export async function applyMigrations(db: Db, names: string[]): Promise<void> {
  for (const name of names) await MIGRATIONS[name]?.up(db)
}

export async function listApplied(db: Db): Promise<string[]> {
  const { rows } = await sql<{
    name: string
  }>`select name from kysely_migration order by name`.execute(db)
  return rows.map(({ name }) => name)
}

export async function migrate(db: Db): Promise<void> {
  const provider = { getMigrations: async () => MIGRATIONS }
  const { error } = await new Migrator({ db: db.withoutPlugins(), provider }).migrateToLatest()
  if (error) throw error
}
