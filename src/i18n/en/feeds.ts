import { count } from './count.ts'

/** Why a feed or a page cannot be read. */
export const siteError = {
  'refused-address': 'its address is private, or the operator has not allowed it (RISET_FETCH)',
  'ruled-out': 'a note of this channel bans its site (see “memory”)',
  offline: 'the operator has turned the web off for this channel (RISET_OFFLINE_CHANNELS)',
  robots: 'the site’s robots.txt forbids it',
  'site-not-found': 'the site says that there is no such page (404 or 410)',
  'site-locked': 'the site asks for a login, or refuses Riset',
  'site-down': 'the site does not answer, or answers with an error',
  'no-text': 'it has no text. It may need JavaScript, or be a picture',
  'no-feed': 'it now gives something else in place of the feed or the data',
  unsupported: 'it is not a feed, a page, JSON, XML or a document that I can read',
  'too-large': 'it is too large to compare',
  encoding: 'its text is not in the encoding that it declares or seems to have',
  damaged: 'it is damaged or cut short',
}

export const feeds = {
  feed: {
    watching: {
      feed: (name: string) =>
        `Watching the feed ${name}. From now on I will post its new items in the watch’s thread, and show them in the channel. I also notice edits, in the opening of each of its newest 200 items.`,
      page: (name: string) =>
        `Watching the page ${name}. From now on I will post changes to its text in the watch’s thread, and show them in the channel.`,
      data: (name: string) =>
        `Watching the data at ${name}. From now on I will post changes to its values in the watch’s thread, and show them in the channel.`,
      slow: (name: string) =>
        `Watching ${name}. I have not been able to read it in the time that a command has, so I will start from my first reading, and tell the channel if that fails.`,
    },
    checks: (minutes: number) =>
      `I check it every ${minutes === 1 ? 'minute' : `${minutes} minutes`}.`,
    volatile: (paths: string) =>
      `These differed between two reads in a row, so I will ignore their changes: ${paths}.`,
    counters: (keys: string) =>
      `I take these for counters, and will not tell when they rise: ${keys}.`,
    unlessNamed:
      'Time stamps and random ids are no news. To hear of a value that I would pass over, write its key after the address.',
    linkedFiles: (all: number, most: number) =>
      `I also check whether ${all > most ? `the first ${most} of the ${all} files` : 'the files'} that it links to are replaced, if the site lets me read them. To follow what one says, watch its own address.`,
    channelDeleted: (name: string) =>
      `I have ended your watch of ${name} and deleted its secret address, because its channel has been deleted or has removed me.`,
    whatMatters: (text: string) => `What matters is “${text}”. I will keep quiet about the rest.`,
    noModel: (hasInstruction: boolean) =>
      `No model is set, so I will quote everything that is new${hasInstruction ? ', and cannot apply what you said matters' : ''}.`,
    notApplied: 'What matters to this watch could not be applied, so all that is new is quoted.',
    cannotWatch: (name: string, why: string) =>
      `I cannot watch ${name}: ${why}. Nothing has changed.`,
    noLogin: 'I cannot watch an address with a user name or a password in it. Nothing has changed.',
    oneAtATime: 'Give one address at a time, and then what matters. Nothing has changed.',
    broken: (name: string, why: string) =>
      `I cannot check ${name}: ${why}. I will keep trying, but until it works, silence does not mean that nothing has changed.`,
    card: {
      heading: (name: string) => `Watching ${name}`,
      whatMatters: (text: string) => `What matters: ${text}`,
      everything: 'Everything new is posted in this thread.',
      ended: 'This watch has ended.',
      moved: 'This watch has moved to another thread.',
    },
    topic: {
      published: (name: string) => `New in ${name}`,
      changed: (name: string) => `Changes to ${name}`,
    },
    headline: {
      published: (n: number, title: string) =>
        `${count(n, 'new item')}${n > 1 ? ', such as' : ''}: ${title}`,
      edited: (n: number, title: string) =>
        `${count(n, n > 1 ? 'new or updated item' : 'updated item')}${n > 1 ? ', such as' : ''}: ${title}`,
      changed: (n: number, text: string) =>
        `${count(n, 'changed passage')}${n > 1 ? ', such as' : ''}: ${text}`,
    },
    evidence: {
      published: (n: number, time: string) => `New item ${n}, seen at ${time}`,
      changed: (n: number, time: string) => `Change ${n} to the page, seen at ${time}`,
    },
    before: 'Before',
    now: 'Now',
    edited: 'Updated',
    replaced: 'The file at this link was replaced',
    added: 'Added',
    removed: 'Removed',
    onlySome: (read: number, all: number) =>
      `Only ${read} of the ${all} new items or changes were read. See the source for the rest.`,
  },
}
