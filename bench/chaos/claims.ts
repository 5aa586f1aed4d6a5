import type { Cluster } from './cluster.ts'

// pg-boss does not record who holds a job, so a trigger in the throwaway database does.

export interface Loss {
  replica: string
  at: Date
}

export async function recordClaims({ query }: Cluster): Promise<void> {
  await query(`
    create table chaos_claims (job uuid, row_id text, retry integer, state text, replica text, at timestamptz);
    create function chaos_record() returns trigger language plpgsql as $$ begin
      insert into public.chaos_claims values (new.id, new.data ->> 'id', new.retry_count,
        new.state, current_setting('application_name'), clock_timestamp());
      return null;
    end $$;
    create trigger chaos_taken after update on pgboss.job for each row
      when (new.state = 'active' and old.state <> 'active') execute function chaos_record();
    create trigger chaos_freed after insert on pgboss.job for each row
      when (new.state = 'retry') execute function chaos_record()`)
}

export async function holderOf({ query }: Cluster, rowId: string): Promise<string | undefined> {
  const [newest] = await query<{ replica: string }>(
    `select replica from chaos_claims where row_id = $1 and state = 'active' order by at desc`,
    rowId,
  )
  return newest?.replica
}

/** For each job that a replica held when it was lost, the seconds until it was started again. */
export async function takeoversAfter({ query }: Cluster, { replica, at }: Loss): Promise<number[]> {
  const rows = await query<{ seconds: number }>(
    `select extract(epoch from coalesce(taken.at, now()) - $2::timestamptz)::float as seconds
    from chaos_claims held
    join chaos_claims freed on (freed.job, freed.retry, freed.state) = (held.job, held.retry, 'retry')
    left join chaos_claims taken on (taken.job, taken.retry, taken.state) = (held.job, held.retry + 1, 'active')
    where held.state = 'active' and held.replica = $1
      and held.at < $2::timestamptz + interval '1 second' and freed.at >= $2`,
    replica,
    at,
  )
  return rows.map(({ seconds }) => seconds)
}

export async function countOpenJobs({ query }: Cluster): Promise<number> {
  const open = `select from pgboss.job where name in ('runs', 'posts', 'events', 'checks') and state <> 'completed'`
  return (await query(open)).length
}
