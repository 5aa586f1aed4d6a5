export const agentView = {
  prompts: {
    title: 'Ask me to research something, or try one of these',
    quick: {
      title: 'Get a quick, cited answer',
      message: 'quick: how much coffee does Indonesia produce?',
    },
    deep: {
      title: 'Get a full report',
      message: 'deep: the market for electric cars in Indonesia',
    },
    check: {
      title: 'Check a draft’s figures',
      message: 'check: Our sales rose 30% from 120 units to 150 units.',
    },
    help: { title: 'See what I can do', message: 'help' },
    list: { title: 'See reports and watches here', message: 'list' },
    usage: { title: 'See what has been spent', message: 'usage' },
  },

  feedback: {
    good: 'Good answer',
    bad: 'Bad answer',
    counts: (good: number, bad: number) => `Votes on answers: ${good} good, ${bad} bad`,
  },
}
