export const people = {
  unapplied: {
    filter: {
      'files-unlisted': () =>
        'The path: filter was not applied, because GitHub did not list the changed files.',
      'files-cut': (limit: number) =>
        `The path: filter was applied only to the first ${limit} changed files. None of those fits.`,
      'tag-unknown': () => 'The tag: filter was not applied, because the tag is not known.',
    },
    instruction: 'The standing instruction was not applied, because no model judged this event.',
    filterInStorm: 'A filter could not be applied to at least one of these.',
    instructionInStorm:
      'No standing instruction was applied to these, because no model judged them.',
  },
}
