import type { Step } from '../../db/tables/slices.ts'
import { type Document, UnreadableError } from '../../documents/document.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, oneLine } from '../../lib/text.ts'
import { isPrivateText } from '../../report/privacy.ts'
import type { Source } from '../../report/source.ts'
import { inert } from '../agents/prompt.ts'
import { isInScope } from '../search.ts'
import { compare } from './compare.ts'
import { openLinks } from './links.ts'
import { list } from './list.ts'
import { query } from './query.ts'
import { read } from './read.ts'
import { readAll } from './read-all.ts'
import { MAX_QUERIES_EVERYWHERE, pluginTool, searchTool } from './search.ts'
import { type CallContext, type Tool, ToolError, type ToolResult, type ToolRun } from './tool.ts'

/** One researcher's tools. */
export interface Tools {
  all: Tool[]
  search: Tool
  /** Those that connectors bring. It waits for them to connect. */
  ofConnectors(): Promise<Tool[]>
  /** Runs one within the run's scope. What it gives is stored, and what went wrong is its remark. */
  call(tool: Tool, input: unknown): Promise<Step & Pick<ToolResult, 'queries'>>
}

const MAX_CALL_CHARACTERS = 2000

const DOCUMENT_TOOLS: Tool[] = [list, read, query, compare]

export const TOOL_IDS = [searchTool(), ...DOCUMENT_TOOLS, readAll].map(({ id }) => id.toLowerCase())

/** `places` limits where it may look. `earlier` are its steps of an earlier attempt. */
export function openTools(run: ToolRun, places: string[] | undefined, earlier: Step[]): Tools {
  const { passageStore, sourcePolicy, documents } = run
  const links = openLinks(sourcePolicy, Object.assign({}, ...earlier.map((step) => step.links)))
  const left = { queries: MAX_QUERIES_EVERYWHERE }

  async function open(id: string, call: string): Promise<Document> {
    const url = links.urlOf(id)
    const source = documents.sourceOf(id)
    if (source) return documents.open(source, places)
    if (!url) throw new ToolError(`You were shown no document or link “${inert(id)}”.`)
    return documents.follow(url).catch(async (error: unknown) => {
      if (error instanceof UnreadableError)
        await passageStore.keep(call, [], [{ location: url, cause: error.reason }])
      throw error
    })
  }

  const plugins = run.tools.filter(
    (tool) =>
      sourcePolicy.mayUse(tool) &&
      isInScope(tool, sourcePolicy.scope()) &&
      (tool.covers?.(sourcePolicy.scope()) ?? true) &&
      (places?.includes(tool.id) ?? true),
  )
  async function askConnectors(): Promise<Tool[]> {
    const { tools, down, leftOut } = await documents.connectorTools(places)
    if (down.length > 0) await passageStore.noteDown(down)
    for (const location of leftOut)
      await passageStore.keep(location, [], [{ location, cause: 'not-read-only' }])
    return tools.map(pluginTool)
  }
  let asking: Promise<Tool[]> | undefined
  const mayFanOut = (run.limits.parts ?? 0) > 0
  const search = searchTool()
  return {
    search,
    all: [search, ...DOCUMENT_TOOLS, ...(mayFanOut ? [readAll] : []), ...plugins.map(pluginTool)],
    ofConnectors() {
      asking ??= askConnectors()
      return asking
    },
    async call(tool, input) {
      const call = callOf(tool, input)
      const opened: Source[] = []
      const context: CallContext = {
        run,
        places,
        links,
        left,
        async open(id) {
          const document = await open(id, call)
          opened.push(document.source)
          return document
        },
        keep: (excerpts) =>
          passageStore.keep(
            call,
            excerpts.filter((one) => !run.submitted.isCopy?.(one)),
          ),
      }
      const { passages, ...result } = await tool.execute(input, context).catch(asResult)
      return {
        ...result,
        call,
        passageIds: passages.map(({ id }) => id),
        documents: opened.flatMap((source) => documents.idOf(source) ?? []),
        links: links.unsaved(),
        ...(opened.some(isPrivateText) && { isPrivate: true }),
      }
    },
  }
}

export function callOf({ id }: Tool, input: unknown): string {
  const written = JSON.stringify(input, (_key, value) => value ?? undefined)
  return clip(oneLine(`${id} ${written}`), MAX_CALL_CHARACTERS)
}

function asResult(error: unknown): ToolResult {
  if (error instanceof UnreadableError)
    return {
      passages: [],
      remark: `That cannot be opened: ${messages.en.unreadable[error.reason]}.`,
    }
  if (!(error instanceof ToolError)) throw error
  return { passages: [], remark: error.message }
}
