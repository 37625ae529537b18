// Preloaded into dsh: refuses every outgoing connection but the test's endpoint.

import { Socket } from 'node:net'

const endpoint = process.env.E2E_ENDPOINT ? new URL(process.env.E2E_ENDPOINT) : undefined
const connect = Socket.prototype.connect

Socket.prototype.connect = function (...args) {
  const target = Array.isArray(args[0]) ? args[0][0] : args[0]
  if (endpoint && target?.host === endpoint.hostname && String(target.port) === endpoint.port) return connect.apply(this, args)
  process.nextTick(() => this.destroy(new Error('e2e: only the test\'s endpoint may be contacted')))
  return this
}
