import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, it } from 'vitest'
import { evaluate, lines, type Result, squeezed } from '../support/eval.ts'
import { newFolder } from '../support/folders.ts'

const SOUND = {
  claim: 'It sold 5,919 cars.',
  label: 'supported',
  evidence: ['Terjual 5.919 unit.'],
}
const SUMMED = { claim: 'Ada 78 gerai.', label: 'supported', evidence: ['Ada 67 dan 11 gerai.'] }
const WRONG = { claim: 'It grew 9%.', label: 'partial', evidence: ['It grew 4%.'] }

function evaluateInOwnProcess(folder: string): Result {
  const command = ['--import', 'tsx', 'bench/eval.ts', folder]
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' })
  return { status, output: squeezed(stdout + stderr) }
}

it('scores plain and compressed sets, each and pooled', () => {
  const { status, output } = evaluateInOwnProcess(
    newFolder({
      'claims-en-plain/claims.jsonl': lines(SOUND, WRONG),
      'claims-en-packed/claims.jsonl.gz': gzipSync(lines(SOUND, { ...SOUND, claim: 'It sold.' })),
      'retrieval-id/questions.jsonl': lines({ question: 'Apa itu nikel?' }, { question: 'Why?' }),
      'prompts/prompts.jsonl': lines({ prompt: 'Why?', language: 'en' }),
    }),
  )
  expect(output).toContain('supported claims flagged claims-en-packed 0.0% 0/2')
  expect(output).toContain('supported claims flagged pooled 0.0% 0/3 met')
  expect(output).toContain('with a figure pooled 0.0% 0/2')
  expect(output).toContain('mutations caught pooled 100.0% 6/6 met')
  expect(output).toContain('unsupported claims caught pooled 100.0% 1/1')
  expect(output).toContain('language detected pooled 66.7% 2/3')
  expect(status).toBe(0)
})

it('fails when too many supported claims are flagged', async () => {
  const { status, output } = await evaluate(
    newFolder({ 'claims-id-a/claims.jsonl': lines(SUMMED) }),
  )
  expect(output).toContain('supported claims flagged pooled 100.0% 1/1 MISSED')
  expect(status).toBe(1)
})

it('counts a mutation that the check overlooks, even in a claim that is flagged anyway', async () => {
  const overlooked = { ...SOUND, claim: 'It has twelve shops [40].' }
  const { output } = await evaluate(newFolder({ 'claims-en-a/claims.jsonl': lines(overlooked) }))
  expect(output).toContain('mutations caught pooled 0.0% 0/3 MISSED')
})

it.each<[string, Record<string, string>]>([
  ['holds no data sets', { 'other/claims.jsonl': lines(SOUND) }],
  ['names no language', { 'claims-fr-a/claims.jsonl': lines(SOUND) }],
  ['holds neither claims.jsonl', { 'claims-en-a/notes.txt': '' }],
  ['is empty', { 'claims-en-a/claims.jsonl': '\n' }],
  ['cannot be read', { 'claims-en-a/claims.jsonl.gz': 'plain text' }],
  ['line 2: not JSON', { 'claims-en-a/claims.jsonl': `${lines(SOUND)}{` }],
  ['line 1: label', { 'claims-en-a/claims.jsonl': lines({ ...SOUND, label: 'true' }) }],
])('refuses bad data with "%s"', async (message, files) => {
  expect(await evaluate(newFolder(files))).toEqual({
    status: 2,
    output: expect.stringContaining(message),
  })
})

it('says what is wrong with a missing folder or argument', async () => {
  expect((await evaluate(join(newFolder({}), 'absent'))).output).toContain('absent is not a folder')
  expect(await evaluate()).toEqual({ status: 2, output: expect.stringContaining('Usage') })
})

it('scores search across languages, each way', async () => {
  const passage = (id: string, en: string, indonesian: string) => ({
    id,
    text: { en, id: indonesian },
  })
  const { status, output } = await evaluate(
    newFolder({
      'cross-language/passages.jsonl': lines(
        passage('a', 'The price of rice has risen.', 'Harga beras di sana sudah naik.'),
        passage('b', 'The school is closed.', 'Sekolah itu sudah tutup.'),
      ),
      'cross-language/questions.jsonl': lines(
        {
          passage_id: 'a',
          question: { en: 'What is the price of rice?', id: 'Berapa harga beras?' },
        },
        { passage_id: 'b', question: { en: 'Is the school closed?', id: 'Di mana gunungnya?' } },
      ),
    }),
  )
  expect(output).toContain('recall at 5 en to id 100.0% 2/2 met')
  expect(output).toContain('recall at 5 id to en 50.0% 1/2 MISSED')
  expect(status).toBe(1)
})

it('scores claims on tables, in each format, against their twins', async () => {
  const source = {
    title: 'Ferry results',
    caption: '(Dollars in millions)',
    header_rows: 1,
    table: [
      ['', '2031', '2030'],
      ['Net sales', '$8,412', '$7,905'],
      ['Fuel', '1,260', '1,310'],
    ],
  }
  const claims = ['csv', 'md', 'xlsx'].flatMap((format) => {
    const common = { format, source, group: 'generated', kind: 'cell' }
    const wrong = { ...common, right: false, twin: format }
    return [
      { ...common, id: format, right: true, claim: 'Net sales were $8,412 million in 2031.' },
      { ...wrong, id: `${format} year`, claim: 'Net sales were $7,905 million in 2031.' },
      { ...wrong, id: `${format} row`, claim: 'Takings were $1,260 million in 2031.' },
    ]
  })
  const { status, output } = await evaluate(
    newFolder({ 'claims-tables/claims.jsonl': lines(...claims) }),
  )
  expect(output).toContain('true claims matched claims-tables 100.0% 3/3 met')
  expect(output).toContain('wrong claims matched claims-tables 0.0% 0/6 met')
  expect(output).toContain(
    'wrong claims refused, and their twin not claims-tables 50.0% 3/6 MISSED',
  )
  expect(status).toBe(1)
})
