/** What code found of a figure. `source` is a cell, a sentence or a calculation. */
export const figures = {
  figures: {
    scales: ['', 'thousand', 'million', 'billion', 'trillion'],
    cell: (amount: string, row: string, column: string) =>
      `${amount} (${[row && `row “${row}”`, column && `column “${column}”`].filter(Boolean).join(', ') || 'a table'})`,
    operation: {
      change: 'change between',
      growth: 'growth between',
      'compound-growth': 'yearly growth between',
      share: 'share of',
      ratio: 'ratio of',
      sum: 'sum of',
      mean: 'mean of',
    },
    working: (operation: string, cells: string, result: string) =>
      `${result}, the ${operation} ${cells}`,
    moved: { up: 'rose', down: 'fell' },
    absent: (figure: string) => `Not in the cited passages: ${figure}.`,
    none: 'The claim has no amount to check.',
    uncheckedRows: (figures: string) =>
      `The table is too long to check whole, and ${figures} may rest on rows that were not checked. \`riset query\` covers them all.`,
    matched: (figure: string, source: string) =>
      source
        ? `${figure} agrees with ${source}.`
        : `${figure} follows from the claim’s other figures.`,
    backwards: (figure: string) => `${figure}: the figures move the other way.`,
    meant: (source: string) => `The words point at ${source}.`,
    fault: {
      value: (figure: string, source: string) => `${figure} is not ${source}.`,
      unit: (figure: string, source: string) =>
        `${figure} has another unit or currency in the source: ${source}.`,
      arithmetic: (figure: string, source: string) =>
        `${figure} is miscalculated. It comes to ${source}.`,
      row: (figure: string, source: string) =>
        `${figure} is the figure of another row or column: ${source}.`,
      period: (figure: string, source: string) =>
        `${figure} is the figure of another period: ${source}.`,
      scale: (figure: string, source: string) =>
        `${figure} has the wrong scale. The source has ${source}.`,
      sign: (figure: string, source: string) =>
        `${figure} has the wrong sign. The source has ${source}. State a negative figure as an outflow, a loss or with a minus.`,
      direction: (figure: string, source: string) =>
        `${figure}: the change goes the other way. The source has ${source}.`,
    },
    calculation: {
      notPercentage:
        'Its formula gives an amount, not a percentage. Divide by the base, or leave out the unit beside {result}.',
      signs: (sources: string, sum: string, text: string) =>
        `An input is or may be negative: ${sources}. Code worked out ${sum}. Are those signs right, and are the verb and the sign in “${text}” right for what it speaks of?`,
      fiscal: (years: string) =>
        `The inputs are of ${years}. Is the other year in the statement only another name for the same fiscal year?`,
      periods: (periods: string) =>
        `Are the inputs levels at a date, which can be compared though their periods are unlike (${periods})?`,
    },
    threshold: (figure: string) =>
      `${figure} is a threshold from the request. Do the sources put what the claim names on that side of it, or is it told as the asker’s?`,
    or: '; or ',
    doubt: {
      words: (figure: string, source: string) =>
        source
          ? `Does the source give ${figure} for what the claim says, here or elsewhere: ${source}?`
          : `Do the passages bear out the count “${figure}”?`,
      period: (figure: string, source: string) =>
        source
          ? `Does the source give ${figure} for the claim’s period, here or elsewhere: ${source}?`
          : `The passages do not say “${figure}”. Do their dates bear out a period of that length?`,
      year: (figure: string, source: string) =>
        `The source does not name ${figure}. Going by its title and date, is that the year meant in ${source}?`,
      scale: (figure: string, source: string) =>
        `The document states the scale of ${figure} for its amounts elsewhere. Can that scale hold for ${source}?`,
      unit: (figure: string, source: string) =>
        `Does the source bear out the unit and scale of ${figure}? It has ${source}.`,
      sign: (figure: string, source: string) =>
        `Do the words give ${figure} the right sign or direction? ${source && `The source has ${source}.`}`,
      notation: (figure: string, source: string) =>
        `Is ${figure} the right reading of ${source}, whose mark may part thousands or decimals?`,
      calculation: (figure: string, source: string) =>
        source
          ? `Do the words around ${figure} mean ${source}?`
          : `Does ${figure} follow from the claim’s other figures as the words say?`,
      hearsay: (figure: string) =>
        `${figure} is only in what people wrote. Is it told as theirs, or as an assumption?`,
    },
  },
}
