import { APICallError } from '@ai-sdk/provider'
import { DatabaseError } from 'pg'
import { expect, test } from 'vitest'
import type { Environment } from '../../src/config/settings.ts'
import { createLog, type Log, withIds } from '../../src/lib/log.ts'

const SAID = 'we buy Acme on Friday'

function capture(environment: Environment = {}): { log: Log; lines: Record<string, unknown>[] } {
  const lines: Record<string, unknown>[] = []
  const write = (line: string): void => void lines.push(JSON.parse(line))
  return { log: createLog('info', environment, { write }), lines }
}

function thrownBy(work: () => unknown): unknown {
  try {
    return work()
  } catch (error) {
    return error
  }
}

test('lines carry the ids of the run that writes them, while runs overlap', async () => {
  const { log, lines } = capture()
  const work = (run: string): Promise<void> =>
    withIds({ thread: `thread-${run}`, run }, async () => {
      await Promise.resolve()
      log.child({ agent: 'periset' }).info(run)
    })

  await Promise.all([work('a'), work('b')])
  log.info('outside')

  expect(lines).toMatchObject([
    { thread: 'thread-a', run: 'a', agent: 'periset', msg: 'a' },
    { thread: 'thread-b', run: 'b', msg: 'b' },
    { msg: 'outside' },
  ])
  expect(lines[2]).not.toHaveProperty('run')
})

test('text is withheld from any field that is not known to be safe, and numbers stay', () => {
  const { log, lines } = capture()

  log.child({ topic: SAID }).info({ request: { words: [SAID], length: 5 }, outcome: 'report' }, 'x')

  expect(lines[0]).toMatchObject({
    topic: '[withheld]',
    request: { words: ['[withheld]'], length: 5 },
    outcome: 'report',
  })
})

test('a provider’s error keeps its status, and loses its bodies and its words', () => {
  const { log, lines } = capture()
  const cause = new APICallError({
    message: `Cannot process ${SAID}`,
    url: 'https://models.example/v1',
    statusCode: 400,
    requestBodyValues: { prompt: SAID },
    responseBody: SAID,
  })

  log.warn({ err: new Error(cause.message, { cause }) }, 'a model failed')

  expect(JSON.stringify(lines)).not.toContain('Acme')
  expect(lines[0]).toMatchObject({ err: { cause: { type: 'AI_APICallError', status: 400 } } })
})

test('a database’s error keeps its code, its constraint and its frames, and loses the row', () => {
  const { log, lines } = capture()
  const message = 'duplicate key value violates unique constraint "turns_key"'
  const row = { code: '23505', detail: `Key (text)=(${SAID}) already exists`, where: SAID }

  log.error({ err: Object.assign(new DatabaseError(message, 0, 'error'), row) }, 'job failed')

  expect(JSON.stringify(lines)).not.toContain('Acme')
  expect(lines[0]).toMatchObject({
    err: {
      code: '23505',
      message,
      stack: expect.arrayContaining([expect.stringMatching(/log\.test/)]),
    },
  })
})

test.each([
  new Error(`invalid input syntax for type uuid: "${SAID}"`),
  new Error(`invalid input syntax for type uuid: "so "they" say\n    at ${SAID}:1:2\n"`),
  new Error(`Invalid value '${SAID}' for a parameter`),
  new Error(`Type validation failed: Value: {"text":"${SAID}"}`),
  new Error(`JSON parsing failed: Text: ${SAID}.\nError message: unexpected`),
  new Error('GET https://search.example/find?q=Acme failed'),
  thrownBy(() => JSON.parse('Acme is ours')),
  SAID,
  { message: SAID },
])('a value that an error repeats is withheld: %s', (err) => {
  const { log, lines } = capture()

  log.error({ err }, 'failed')
  if (err instanceof Error) log.error(`failed: ${err.message}`)

  expect(JSON.stringify(lines)).not.toContain('Acme')
})

test('an address is cut to its host, and keys are masked by their shape or their value', () => {
  const { log, lines } = capture({
    BRAVE_API_KEY: 'plainword',
    DATABASE_URL: 'postgres://riset:hunter22@db/riset',
  })

  log.warn(
    { watchTarget: 'feed:https://me:pw@feeds.example/private/abc?t=1' },
    'xoxb-1234567890-abc',
  )
  log.warn('plainword and hunter22 were refused')

  expect(lines).toMatchObject([
    { watchTarget: 'feed:https://feeds.example', msg: '[masked]' },
    { msg: '[masked] and [masked] were refused' },
  ])
})
