import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import { createParser, type Parser } from '../documents/parser.ts'
import { type Verified, verifyChosen } from '../features/verify/claim.ts'
import { type Chosen, passageChooser } from '../features/verify/rows.ts'
import { LANGUAGES } from '../i18n/language.ts'
import { messageOf, UsageError } from '../lib/errors.ts'
import { oneLine, unique } from '../lib/text.ts'
import { EXIT, leaveIfUnread } from './exit.ts'
import { readDocument } from './read-file.ts'

const MAX_CLAIM_CHARACTERS = 4000

const Line = z.object({
  claim: z.string().max(MAX_CLAIM_CHARACTERS),
  files: z.array(z.string().min(1)).min(1, 'name at least one file'),
  language: z.enum(LANGUAGES).nullish(),
})

/** With `isError`, the claim could not be checked. It is refused, so that nobody takes it for sound. */
type Answer = Verified & { claim: string | null; isError?: true }

type EvidenceFor = (claim: string, files: string[]) => Promise<Chosen[]>

/** Returns the exit code. A refused claim is an answer, and only a line that could not be checked fails. */
export async function verify(options: { json?: boolean }): Promise<number> {
  if (process.stdin.isTTY)
    console.error('Type one {"claim": "…", "files": ["…"]} a line. Ctrl-D ends it.')
  process.stdout.on('error', leaveIfUnread)
  const show = options.json || !process.stdout.isTTY ? JSON.stringify : description
  const parser = createParser()
  const evidenceFor = createEvidence(parser)
  let code: number = EXIT.ok
  try {
    for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
      if (!line.trim()) continue
      const answer = await answerTo(line, evidenceFor)
      if (answer.isError) code = EXIT.usage
      console.log(show(answer))
    }
  } finally {
    await parser.close()
  }
  return code
}

async function answerTo(line: string, evidenceFor: EvidenceFor): Promise<Answer> {
  let claim: string | null = null
  try {
    const json = parseJson(line)
    claim = z.object({ claim: z.string() }).safeParse(json).data?.claim ?? null
    const { claim: text, files, language } = parseLine(json)
    const chosen = await evidenceFor(text, files)
    return { claim, ...verifyChosen(text, chosen, language ?? undefined) }
  } catch (error) {
    return { claim, status: 'refused', reason: messageOf(error), isError: true }
  }
}

function parseJson(line: string): unknown {
  if (line.includes('\0')) throw new UsageError('The line is not UTF-8. Save the input as that.')
  try {
    // This also takes off a byte-order mark.
    return JSON.parse(line.trim())
  } catch (error) {
    throw new UsageError(`The line is not JSON: ${messageOf(error)}`)
  }
}

function parseLine(json: unknown): z.infer<typeof Line> {
  const parsed = Line.safeParse(json)
  if (parsed.success) return parsed.data
  const problems = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '))
  throw new UsageError(`The line is not {claim, files}: ${problems.join('; ')}`)
}

/** Reads each file once, and remembers a failure as well. */
function createEvidence(parser: Parser): EvidenceFor {
  const choosers = new Map<string, Promise<(claim: string) => Chosen>>()
  const read = async (path: string): Promise<(claim: string) => Chosen> =>
    passageChooser(await readDocument(path, undefined, parser))
  return async (claim, files) => {
    const chosen: Chosen[] = []
    for (const path of unique(files.map((file) => resolve(file)))) {
      const chooser = choosers.get(path) ?? read(path)
      choosers.set(path, chooser)
      chosen.push((await chooser)(claim))
    }
    return chosen
  }
}

function description({ claim, status, reason, isError }: Answer): string {
  return `${(isError ? 'error' : status).padEnd(8)}${oneLine(claim ?? '')}\n        ${oneLine(reason)}`
}
