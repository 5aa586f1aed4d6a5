import {
  Document,
  Footer,
  type IStylesOptions,
  Packer,
  PageNumber,
  Paragraph,
  Tab,
  TextRun,
} from 'docx'
import { messages } from '../../../i18n/messages.ts'
import { legalInXml } from '../../../lib/text.ts'
import { childrenOf, runsOf, STEPS, twips } from './docx-parts.ts'
import { COLOUR, footerSpans, type Layout, PAGE, TEXT_WIDTH } from './layout.ts'

export function toDocx({ title, dateline, language, parts }: Layout): Promise<Uint8Array> {
  const margin = twips(PAGE.margin)
  const page = {
    size: { width: twips(PAGE.width), height: twips(PAGE.height) },
    margin: { top: margin, right: margin, bottom: margin, left: margin, footer: margin / 2 },
  }
  const children = [
    new Paragraph({ heading: 'Title', children: runsOf([{ text: title }]) }),
    new Paragraph({ style: 'Dateline', text: dateline }),
    ...parts.flatMap(childrenOf),
  ]
  const indent = { left: twips(20), hanging: twips(20) }
  const step = {
    level: 0,
    format: 'decimal',
    text: '%1.',
    style: { paragraph: { indent } },
  } as const
  return Packer.toBuffer(
    new Document({
      title: legalInXml(title),
      creator: 'Riset',
      lastModifiedBy: 'Riset',
      styles: stylesFor(messages[language].locale),
      numbering: { config: [{ reference: STEPS, levels: [step] }] },
      sections: [{ properties: { page }, footers: { default: footerOf(title) }, children }],
    }),
  )
}

function footerOf(title: string): Footer {
  const page = new TextRun({
    children: [new Tab(), PageNumber.CURRENT, ' / ', PageNumber.TOTAL_PAGES],
  })
  const paragraph = new Paragraph({
    style: 'Footer',
    tabStops: [{ type: 'right', position: twips(TEXT_WIDTH) }],
    children: [...runsOf(footerSpans(title)), page],
  })
  return new Footer({ children: [paragraph] })
}

/** Sizes are in half points. */
function stylesFor(locale: string): IStylesOptions {
  const bar = { left: { style: 'single', size: 12, space: 8, color: COLOUR.rule } } as const
  const barred = { border: bar, indent: { left: twips(10) } }
  const small = { size: 17, color: COLOUR.muted }
  const styles = [
    { id: 'Dateline', name: 'Dateline', run: small },
    { id: 'Footer', name: 'footer', run: small },
    {
      id: 'Caption',
      name: 'caption',
      run: small,
      paragraph: { keepNext: true, spacing: { after: 40 } },
    },
    { id: 'Quote', name: 'Quote', paragraph: barred },
    { id: 'Log', name: 'Log', run: { font: 'Consolas', size: 16 }, paragraph: barred },
    {
      id: 'Cell',
      name: 'Table Text',
      run: { size: 18 },
      paragraph: { spacing: { before: 40, after: 40, line: 240, lineRule: 'auto' as const } },
    },
    {
      id: 'Source',
      name: 'Bibliography',
      run: { size: 19 },
      paragraph: { indent: { left: twips(26), hanging: twips(26) }, spacing: { after: 80 } },
    },
  ]
  return {
    default: {
      document: {
        run: { font: 'Calibri', size: 21, color: COLOUR.text, language: { value: locale } },
        paragraph: { spacing: { after: 140, line: 264, lineRule: 'auto' } },
      },
      title: {
        run: { size: 44, bold: true },
        paragraph: { spacing: { after: 80, line: 240, lineRule: 'auto' as const } },
      },
      heading1: {
        run: { size: 28, bold: true, color: COLOUR.accent },
        paragraph: { keepNext: true, outlineLevel: 0, spacing: { before: 280, after: 80 } },
      },
    },
    paragraphStyles: [
      { id: 'Normal', name: 'Normal', quickFormat: true },
      ...styles.map((style) => ({ ...style, basedOn: 'Normal' })),
    ],
  }
}
