import type { Connector } from '../../research/connector.ts'

/** What people and apps posted in a thread. It is ranked with the rest, so that chat crowds nothing out. */
export const messagesConnector: Connector = {
  id: 'messages',
  isBuiltIn: true,
  // Everyone in the channel has seen them. Their text is screened all the same.
  isPrivate: false,
  isLocal: true,
  area: 'thread',
  async search(_query, { messages }) {
    if ((await messages.load()).length === 0) return {}
    return { indexes: [await messages.index()], places: [{ name: 'messages' }] }
  },
  list: async (_query, { messages }) => (await messages.load()).map(({ source }) => source),
  read: async (location, _query, { messages }) =>
    (await messages.load()).find(({ source }) => source.location === location),
}
