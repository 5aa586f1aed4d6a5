import { sql } from 'kysely'
import type { Db } from '../schema.ts'

// A channel's notes are its resource-scoped working memory, as a Markdown list. They are written
// here, not through Mastra, so that a change commits together with the command that made it.

export async function listNotes(db: Db, channel: string): Promise<string[]> {
  const { rows } = await sql<{ notes: string | null }>`
    select "workingMemory" as notes from mastra.mastra_resources where id = ${channel}
  `.execute(db)
  return (rows[0]?.notes ?? '').split('\n').flatMap((line) => /^- (.+)/.exec(line)?.[1] ?? [])
}

/** The notes, locked until the transaction ends. */
export async function lockNotes(db: Db, channel: string): Promise<string[]> {
  await sql`
    insert into mastra.mastra_resources (id, "createdAt", "updatedAt")
    values (${channel}, now(), now())
    on conflict (id) do update set "updatedAt" = now()
  `.execute(db)
  return listNotes(db, channel)
}

export async function setNotes(db: Db, channel: string, notes: string[]): Promise<void> {
  const list = notes.map((note) => `- ${note}`).join('\n')
  await sql`
    update mastra.mastra_resources set "workingMemory" = ${list} where id = ${channel}
  `.execute(db)
}
