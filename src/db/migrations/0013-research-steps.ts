import { type Kysely, sql } from 'kysely'

export async function researchSteps(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table slices
      add column steps jsonb not null default '[]',
      add column gaps jsonb not null default '[]',
      add column ambiguity text;
    alter table searches add column matched integer;
  `.execute(db)
}
