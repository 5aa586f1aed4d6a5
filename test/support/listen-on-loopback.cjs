// For a server that would listen on every interface: it gets a free loopback port, and prints that.
const { Server } = require('node:net')

const { listen } = Server.prototype
Server.prototype.listen = function () {
  return listen.call(this, 0, '127.0.0.1', () => console.log(`port ${this.address().port}`))
}
