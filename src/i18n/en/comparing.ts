const SUBJECTS = {
  text: 'Text',
  caption: 'Caption',
  cell: 'Cell',
  row: 'Row',
  column: 'Column',
  section: 'Group of rows',
  table: 'Table',
  sheet: 'Sheet’s name',
  margin: 'Header or footer',
  link: 'Link',
}

const number = (n: number): string => n.toLocaleString('en-GB')

export const comparing = {
  comparing: {
    heading: 'Comparison',
    notMentioned: 'Differences not stated above',
    earlier: 'earlier version',
    found: (n: number, older: string, newer: string) =>
      `Code found ${number(n)} ${n === 1 ? 'difference' : 'differences'} between ${older} and ${newer}.`,
    same: (older: string, newer: string) =>
      `Code found no differences between ${older} and ${newer}. Layout, pictures and the order of rows and columns are not compared, nor are headers and footers outside .docx files.`,
    unrelated: (older: string, newer: string) =>
      `Code found too little in common between ${older} and ${newer} for them to be versions of one another, so it lists no differences.`,
    onlyFirst: (n: number) => `Only the first ${number(n)} are listed.`,
    tooLarge: (name: string, cells: number, characters: number) =>
      `${name} is too large to compare: the limit is ${number(cells)} cells and ${number(characters)} characters of text.`,
    lead: (of: keyof typeof SUBJECTS, type: 'changed' | 'added' | 'removed' | 'moved') =>
      `${SUBJECTS[of]} ${type}`,
    nothing: 'nothing',
    within: 'in',
    moreEdits: (n: number) => `and ${number(n)} more`,
  },
}
