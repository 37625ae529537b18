// A running `dsh web`, driven through the HTTP API that its own page uses.

import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { Sandbox, until } from './sandbox.js'

export class Web {
  static async start(scene) {
    const web = new Web()
    web.scene = scene
    web.process = scene.start(process.execPath, Sandbox.dshArgs(['web', '--no-open', '--host', '127.0.0.1', '--port', '0']))
    const { child, output } = web.process
    web.url = await until('dsh web to listen', () => {
      assert.equal(child.exitCode, null, output.stderr)
      return /(http:\/\/127\.0\.0\.1:\d+)\s/.exec(output.stdout)?.[1]
    })
    return web
  }

  async stop() {
    this.process.child.kill()
    await this.process.done
  }

  /** Posts one call. fetch is of no use here, as it will not set Host. */
  async post(channel, method, payload, headers = {}) {
    const outgoing = request(`${this.url}/${channel}/${method}`, { method: 'POST', agent: false, headers: { 'content-type': 'application/json', ...headers } })
    outgoing.end(JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }))
    const [response] = await once(outgoing, 'response')
    return { status: response.statusCode, body: await text(response) }
  }

  /** Calls dsh's API, and throws its error's message. */
  async api(method, payload) {
    return valueOf(await this.post('api', method, payload))
  }

  /** Calls the plugin as its Settings page does. */
  async settings(method, payload = {}) {
    return valueOf(await this.post('dsh-vision', method, payload))
  }

  async newSession() {
    return (await this.api('session.create', { cwd: this.scene.work })).sessionId
  }

  async events(sessionId) {
    return (await this.api('session.history', { sessionId })).events.map(({ event }) => event)
  }

  /** Sends a prompt, and returns as soon as dsh has admitted it. */
  send(sessionId, images = []) {
    const parts = images.map((image) => ({ type: 'image', mediaType: 'image/png', data: image.toString('base64') }))
    return this.api('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text: 'What is this?' }, ...parts] })
  }

  /** Runs one turn in which the model makes the given calls, and returns its last request. */
  async turn(sessionId, images, ...calls) {
    const lastEnd = async () => (await this.events(sessionId)).findLast(({ type }) => type === 'turn/end')
    const before = await lastEnd()
    this.scene.endpoint.script = calls
    await this.send(sessionId, images)
    const end = await until('the turn to end', async () => {
      const now = await lastEnd()
      return now?.seq !== before?.seq && now
    })
    assert.deepEqual(end.data.reason, { kind: 'completed' })
    return this.scene.endpoint.steps.at(-1)
  }
}

function valueOf({ status, body }) {
  assert.equal(status, 200, body)
  const { result } = JSON.parse(body)
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}
