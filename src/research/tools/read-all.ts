import { z } from 'zod'
import { chosenIn } from './read.ts'
import { type Tool, ToolError } from './tool.ts'

const MAX_DOCUMENTS = 20

const input = z.object({
  documents: z.array(z.string()).min(1).max(MAX_DOCUMENTS),
  section: z.string().nullish().describe('Only this one'),
})

/** It only names what is to be read. The readers need the seat that its caller holds. */
export const readAll: Tool<z.output<typeof input>> = {
  id: 'readAll',
  description:
    'Call this for a summary, or for every instance of something. Others then read every page, and your work ends.',
  input,
  async execute({ documents, section }, { open, keep, run }) {
    const toRead = []
    for (const id of documents) {
      const document = await open(id)
      const chosen = await chosenIn(document, { section })
      // A link's page gets its id when a passage of it is stored.
      await keep(chosen.slice(0, 1).map(({ excerpt }) => excerpt))
      const own = run.documents.idOf(document.source)
      if (!own) throw new ToolError('There is no text there.')
      toRead.push({ document: own, section: section ?? undefined })
    }
    return { passages: [], remark: 'It will be read.', toRead }
  },
}
