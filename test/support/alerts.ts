/** A new channel that watches `alerts:prod`, and the means to send to it. */
export async function watchAlerts(riset, words = '', verb = 'watch') {
  const channel = riset.slack.addChannel()
  const { text: reply } = await riset.command(channel, `${verb} alerts:prod ${words}`)
  const [, url, secret] = /RISET_URL=(\S+)\nRISET_SECRET=([\w-]+)/.exec(reply) ?? []

  /** Resolves with the answer's status and text. */
  async function post(body, { to = url, headers = { authorization: `Bearer ${secret}` } } = {}) {
    const sent = typeof body === 'string' ? body : JSON.stringify(body)
    const response = await fetch(to, { method: 'POST', headers, body: sent })
    return `${response.status} ${(await response.text()).trim()}`
  }

  /** Also waits for all that comes of it. */
  async function send(body, options) {
    const answer = await post(body, options)
    await riset.settled()
    return answer
  }

  return { channel, reply, url, secret, post, send }
}
