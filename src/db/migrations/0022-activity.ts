import { type Kysely, sql } from 'kysely'

// Triggers derive both tables from `notifications`, so they also follow a cascade, a restore and a
// replica that still runs the last release. No backup holds them. A restore drops only tables, so the
// functions may be there already.

export async function activity(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- Once for a channel, however many of its watches heard the event.
    create table noted_events (
      event_id bigint not null,
      channel text not null,
      origin_key text not null,
      kind jsonb not null,
      hour timestamptz not null,
      received_at timestamptz not null,
      primary key (event_id, channel)
    );
    create index on noted_events (channel, origin_key, kind, event_id);
    create index on noted_events (hour, channel, origin_key);

    create table noted_counts (
      channel text not null,
      origin_key text not null,
      hour timestamptz not null,
      kind jsonb not null,
      count integer not null,
      primary key (channel, origin_key, hour, kind)
    );

    -- All that events are counted and ranked by.
    create or replace function kind_of(event jsonb) returns jsonb language sql stable as $$
      select jsonb_strip_nulls(jsonb_build_object(
        'type', event -> 'type', 'change', event -> 'change', 'on', event -> 'on',
        'isOngoing', event -> 'isOngoing', 'isUrgent', event -> 'isUrgent'
      ))
    $$;

    create or replace function follow_notifications() returns trigger language plpgsql as $$
    declare
      noted noted_events;
    begin
      if tg_op <> 'INSERT' then
        -- Two replicas that prune at once could otherwise lock the counts in opposite orders.
        perform pg_advisory_xact_lock('noted_counts'::regclass::oid::bigint);
        delete from noted_events
        where event_id = old.event_id and channel = old.channel and not exists (
          select from notifications
          where event_id = old.event_id and channel = old.channel
            and received_at = noted_events.received_at
        )
        returning * into noted;
        if found then
          update noted_counts set count = count - 1
          where (channel, origin_key, hour, kind) = (noted.channel, noted.origin_key, noted.hour, noted.kind);
          delete from noted_counts
          where (channel, origin_key, hour, count) = (noted.channel, noted.origin_key, noted.hour, 0);
        end if;
      end if;
      if tg_op <> 'DELETE' then
        insert into noted_events
        select id, new.channel, origin_key, kind_of(event),
          date_trunc('hour', new.received_at, 'UTC'), new.received_at
        from events where id = new.event_id
        on conflict do nothing
        returning * into noted;
        if found then
          insert into noted_counts values (noted.channel, noted.origin_key, noted.hour, noted.kind, 1)
          on conflict (channel, origin_key, hour, kind) do update set count = noted_counts.count + 1;
        end if;
      end if;
      return null;
    end $$;

    create trigger follow after insert or delete or update of received_at on notifications
    for each row execute function follow_notifications();

    insert into noted_events
    select event_id, channel, origin_key, kind_of(event),
      date_trunc('hour', notifications.received_at, 'UTC'), notifications.received_at
    from notifications join events on events.id = event_id
    on conflict do nothing;

    insert into noted_counts
    select channel, origin_key, hour, kind, count(*) from noted_events group by 1, 2, 3, 4;
  `.execute(db)
}
