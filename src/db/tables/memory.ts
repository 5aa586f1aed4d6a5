import { sql } from 'kysely'
import type { Db } from '../schema.ts'

// A view of Mastra's tables, whose own API gives a thread's observations only within a model call.

/** What machines have told a thread's supervisor, and what its observer has noted. */
export async function listRemembered(db: Db, threadId: string): Promise<string[]> {
  const { rows } = await sql<{ text: string | null }>`
    select content::jsonb #>> '{parts,0,text}' as text from mastra.mastra_messages
    where thread_id = ${threadId} and role = 'signal' and type in ('notification', 'state')
    union
    select "activeObservations" from mastra.mastra_observational_memory
    where "threadId" = ${threadId}
  `.execute(db)
  return rows.flatMap(({ text }) => text ?? [])
}

/**
 * Deletes all that a thread's subagents were told, and its supervisor's delegations and recaps. What
 * people said and what Riset answered stay. Mastra's API could not do this within a transaction.
 */
export async function deleteAgentWork(db: Db, threadId: string): Promise<void> {
  await sql`
    with agents as (
      delete from mastra.mastra_threads where metadata ->> 'parentThreadId' = ${threadId} returning id
    )
    delete from mastra.mastra_messages
    where thread_id = any(array(select id from agents))
      or thread_id = ${threadId}
        and (role = 'assistant' and id not like '%:outcome' or id like '%:attempt-%')
  `.execute(db)
}
