import { Socket } from 'node:net'

// Loaded before every test file: a connection to any other host fails before it is attempted.
const connect = Socket.prototype.connect
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat()
  const host = typeof first === 'object' ? first.host : typeof second === 'string' && second
  if (host && !first.path && !['127.0.0.1', 'localhost', '::1'].includes(host)) {
    throw new Error(`Tests stay on loopback, but one tried to reach ${host}`)
  }
  return connect.apply(this, args)
}
