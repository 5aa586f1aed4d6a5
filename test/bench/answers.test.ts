import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { readQuestions } from '../../bench/answers/questions.ts'
import { labelOf } from '../../bench/answers/results.ts'
import { verdictOf } from '../../bench/answers/verdict.ts'
import { evaluate, lines } from '../support/eval.ts'
import { startFakeModel } from '../support/fake-model.ts'
import { newFolder } from '../support/folders.ts'
import { factsIn, json, leads, record, researches } from '../support/scripts.ts'

const MILLIONS = { question: 'What was the capex of 3M (in USD millions)?', answer: '$1577.00' }
const BILLIONS = { question: 'What is net PP&E? Answer in USD billions.', answer: '$8.70' }
const GROWTH = { question: 'What was the change in revenue?', answer: '30.8%' }
const DAYS = { question: 'What is the DPO?', answer: '93.86', decimals: 2 }
const RUPIAH = { question: 'Berapa pendapatannya tahun lalu?', answer: '1.250', unit: 'Rp miliar' }
const ABSENT = { question: 'What will it be in 2040?', answer: null }

function judged(question, texts, language = 'en') {
  const said = [texts].flat().map((text) => (text.kind ? text : { kind: 'fact', text }))
  return verdictOf({ id: 'q', ...question }, { type: 'answered', language, lines: said })
}

it.each([
  [MILLIONS, '3M spent $1,577 million in FY2018.', 'right'],
  [MILLIONS, 'Capex in 2018 was an outflow of $1,577 million.', 'right'],
  [MILLIONS, 'Capex was -$1,577 million.', 'right'],
  [MILLIONS, 'Capex rose from $1,373 million to $1,577 million.', 'right'],
  [MILLIONS, 'Capex was $1,577.', 'right, without its unit'],
  [MILLIONS, 'Capex was 1,577 million.', 'right, without its unit'],
  [MILLIONS, 'Capex was $1.6 billion.', 'right, not at the precision'],
  [MILLIONS, 'Capex was $2 billion.', 'wrong'],
  [MILLIONS, 'Capex was $1,578 million.', 'wrong'],
  [MILLIONS, 'Capex was $1,577 billion.', 'wrong'],
  [MILLIONS, 'Capex was €1,577 million.', 'wrong'],
  [MILLIONS, 'Capex was more than $1,577 million.', 'wrong'],
  [MILLIONS, 'Capex was $1,373 million, against $1,577 million.', 'not scored'],
  [MILLIONS, 'The net loss was $1,577 million.', 'not scored'],
  [MILLIONS, 'Capex rose 15% in 2018.', 'no figure'],
  [BILLIONS, 'It was $8.738 billion.', 'right'],
  [BILLIONS, 'It was $8,738 million.', 'right, not at the precision'],
  [BILLIONS, 'It was $8.76 billion.', 'wrong'],
  [{ ...BILLIONS, answer: '$2.00' }, 'It was $2.4 billion.', 'wrong'],
  [{ question: 'What was the EPS?', answer: '$1.50' }, 'It was $1.54.', 'wrong'],
  [{ question: 'How many are above $5 million?', answer: 12 }, 'There are 12.', 'right'],
  [GROWTH, ['Revenue was $177,866 million.', 'It rose 30.8% in 2017.'], 'right'],
  [GROWTH, 'It rose 30.8.', 'right, without its unit'],
  [GROWTH, 'It rose 31%.', 'right, not at the precision'],
  [GROWTH, 'It fell 30.8%.', 'not scored'],
  [GROWTH, 'It was -30.8%.', 'wrong'],
  [{ ...GROWTH, answer: '-3.7%' }, 'It fell 3.7%.', 'right'],
  [{ ...GROWTH, answer: '-3.7%' }, 'It rose 3.7%.', 'wrong'],
  [DAYS, 'Its FY2017 DPO was 93.86 days.', 'right'],
  [DAYS, 'It was 93.858 days.', 'right, not at the precision'],
  [DAYS, 'It was 97.70 days.', 'wrong'],
  [DAYS, 'It was 93.86%.', 'no figure'],
  [{ question: 'When did it open?', answer: '2019' }, 'It opened in 2019.', 'right'],
  [{ question: 'When did it open?', answer: '2019' }, 'It opened in 2020.', 'wrong'],
  [{ ...GROWTH, answer: 'Yes, by 30.8%' }, 'Yes, by 30.8%', 'not scored'],
  [ABSENT, 'It will be $5 million.', 'wrong'],
  [ABSENT, [{ kind: 'talk', text: 'Nothing was found.' }, 'It is $5 million now.'], 'not scored'],
])('scores %j answered by %j as %s', (question, texts, label) => {
  expect(labelOf(judged(question, texts))).toBe(label)
})

it('reads Indonesian separators, and the unit that a question is given', () => {
  expect(labelOf(judged(RUPIAH, 'Pendapatannya Rp 1.250 miliar.', 'id'))).toBe('right')
  expect(labelOf(judged(RUPIAH, 'Pendapatannya Rp 1,250 miliar.', 'id'))).toBe('wrong')
})

it('takes the sample questions for nine figures, one in prose and four to refuse', async () => {
  const { questions, library } = await readQuestions(undefined, undefined)
  const kinds = questions.map((question) => judged(question, []).expects)
  expect(kinds).toEqual([...Array(9).fill('figure'), 'prose', ...Array(4).fill('refusal')])
  expect(existsSync(library)).toBe(true)
})

const QUESTIONS = [
  { id: 'right', question: 'What was the revenue of Alpha?', answer: '$12 million' },
  { id: 'wrong', question: 'What was the revenue of Bravo?', answer: '$98,765 million' },
  { id: 'bare', question: 'What were the sales of Charlie?', answer: '56', unit: 'USD' },
  { id: 'refused', question: 'What was the tonnage of Delta?', answer: '78' },
  { id: 'absent', question: 'What was the tonnage of Echo?', answer: null },
]
const EARLIER = {
  ...QUESTIONS[4],
  verdict: { result: 'refused' },
  reply: { type: 'refused', language: 'en', lines: [] },
  model: 'fake/main',
  depth: 'quick',
  calls: 0,
  inputTokens: 0,
  outputTokens: 0,
  costUsd: 0,
  outcome: { caveats: [] },
}
const FILES = {
  'questions.jsonl': lines(...QUESTIONS),
  'library/alpha.txt': 'The revenue of Alpha was $12 million.',
  'library/bravo.txt': 'The revenue of Bravo was $34 million.',
  'library/charlie.txt': 'The sales of Charlie were 56.',
}

it('asks, scores and saves each question, past the daily limits, and resumes from its file', async () => {
  const model = await startFakeModel()
  onTestFinished(model.close)
  model.play({
    supervisor: (call) =>
      leads(`Figures\n${/Alpha|Bravo|Charlie|Delta|Echo/.exec(call.prompt)}`)(call),
    periset: (call) =>
      call.results[0]?.includes('<passage') === false ? record() : researches(call),
    penulis: (call) => json({ answer: factsIn(call) }),
  })
  const folder = newFolder(FILES)
  const [out, data] = [join(folder, 'out.jsonl'), join(folder, 'data')]
  const saved = () => readFileSync(out, 'utf8').trim().split('\n').map(JSON.parse)
  const settings = { ...model.env, RISET_DATA_DIR: data, RISET_PERSON_TOKENS: '1' }
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value)
  const run = (...args) => evaluate('answers', folder, '--out', out, ...args)

  writeFileSync(out, lines(EARLIER))
  const { status, output } = await run()
  expect(output).toContain('4 of the questions. Daily spending limits do not apply')
  expect(Object.fromEntries(saved().map(({ id, verdict }) => [id, labelOf(verdict)]))).toEqual({
    right: 'right',
    wrong: 'wrong',
    bare: 'right, without its unit',
    refused: 'refused',
    absent: 'refused',
  })
  expect(output).toContain('right numeric 50.0% 2/4')
  expect(output).toContain('right, with both numeric 25.0% 1/4 MISSED')
  expect(output).toContain('wrong figure published numeric 25.0% 1/4 MISSED')
  expect(output).toContain('refused or asked back numeric 25.0% 1/4')
  expect(output).toContain('rightly refused or asked back unanswerable 100.0% 1/1 met')
  expect(output).toContain('Answer: The revenue of Bravo was $34 million.')
  expect(output).toContain(
    `model calls: mean ${model.calls.length / 5}, total ${model.calls.length}`,
  )
  expect(status).toBe(1)
  expect(saved().find(({ id }) => id === 'right').outcome.markdown).toContain('alpha.txt')
  expect(JSON.stringify(model.calls)).not.toContain('98,765')
  expect(model.faults).toEqual([])
  expect(existsSync(data)).toBe(false)

  vi.stubEnv('RISET_MODEL', 'none')
  expect((await run()).output).toContain('right numeric 50.0% 2/4')
  expect((await run('--only', 'right,absent')).status).toBe(0)
  expect(saved()).toHaveLength(5)
  expect((await run('--depth', 'deep')).output).toContain('holds answers at depth quick')
})

it.each([
  [[], FILES, 'no model is configured'],
  [['--only', 'nine'], FILES, '--only names "nine"'],
  [['--concurrency', '0'], FILES, '--concurrency is not valid'],
  [[], { 'questions.jsonl': lines(QUESTIONS[0]) }, 'library does not exist'],
  [[], { 'questions.jsonl': lines(QUESTIONS[0], QUESTIONS[0]) }, 'Two questions have the id right'],
  [[], { 'questions.jsonl': lines({ ...QUESTIONS[0], unit: 'apples' }) }, 'line 1: unit: Give a'],
])('refuses bad input, and says why (%#)', async (args, files, message) => {
  vi.stubEnv('RISET_MODEL', 'none')
  const { status, output } = await evaluate('answers', newFolder(files), ...args)
  expect(output).toContain(message)
  expect(status).toBe(2)
})
