import { type getDocumentProxy, getResolvedPDFJS } from 'unpdf'

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>

/** PDF.js decodes each picture that it finds, which a long scanned annex has no time for. */
const MAX_SEARCH_MS = 10_000
/** More than a frame or a rule takes: a drawing, or text turned into outlines. */
const MAX_PATHS_WHEN_BLANK = 50

/** Which of these pages without text are not blank. Those not reached in time count as pictures. */
export async function picturesAmong(pages: number[], pdf: Pdf): Promise<number[]> {
  const deadline = performance.now() + MAX_SEARCH_MS
  const pictures: number[] = []
  for (const page of pages) {
    if (performance.now() > deadline || (await isPicture(page, pdf))) pictures.push(page)
  }
  return pictures
}

async function isPicture(number: number, pdf: Pdf): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS()
  const painting = Object.entries(OPS).filter(([name]) => /^paint(?:Inline)?Image/.test(name))
  const page = await pdf.getPage(number)
  const { fnArray: operations } = await page.getOperatorList()
  page.cleanup()
  const paths = operations.filter((operation) => operation === OPS.constructPath)
  return (
    paths.length > MAX_PATHS_WHEN_BLANK || painting.some(([, code]) => operations.includes(code))
  )
}
