// A chat completions endpoint on loopback. It plays the agent's model when a
// request offers tools, and otherwise names the colours of the images it gets.

import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { colourOf } from './png.js'

export class Endpoint {
  /** Every request so far, as `summarize` gives it. */
  requests = []
  /** The agent's next tool calls, each `[name, args]` or a function from the request to that. */
  script = []
  /** While true, a question about an image gets no answer. */
  stall = false
  #server = createServer((request, response) => this.#serve(request, response).catch(() => response.destroy()))

  static async start() {
    const endpoint = new Endpoint()
    await once(endpoint.#server.listen(0, '127.0.0.1'), 'listening')
    endpoint.url = `http://127.0.0.1:${endpoint.#server.address().port}`
    return endpoint
  }

  /** The requests of the agent's loop. */
  get steps() {
    return this.requests.filter(({ tools }) => tools.length > 0)
  }

  /** The requests with images that came from outside the agent's loop. */
  get questions() {
    return this.requests.filter(({ tools, images }) => tools.length === 0 && images.length > 0)
  }

  close() {
    this.#server.close().closeAllConnections()
  }

  async #serve(request, response) {
    if (!request.url.endsWith('/chat/completions')) return response.writeHead(404).end('{}')
    const body = await json(request)
    const seen = summarize(body, request.headers)
    this.requests.push(seen)
    response.on('close', () => { seen.closed = true })
    if (seen.tools.length > 0) return reply(response, body, this.#act(seen))
    if (seen.images.length === 0) return reply(response, body, { content: 'A question about an image' }) // a session's title
    if (!this.stall) reply(response, body, { content: `I see ${seen.images.map(colourOf).join(', ')}.` })
  }

  #act(seen) {
    const next = this.script.shift()
    if (!next) return { content: `Done. ${seen.toolResults.at(-1) ?? ''}` }
    const [name, args] = typeof next === 'function' ? next(seen) : next
    const id = `call_${this.requests.length}`
    return { tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(args) } }] }
  }
}

function summarize({ model, messages, tools = [] }, headers) {
  const partsOf = ({ content }) => typeof content === 'string' ? [{ text: content }] : content ?? []
  const textOf = (message) => partsOf(message).map((part) => part.text ?? '').join('')
  return {
    model,
    messages,
    authorization: headers.authorization,
    tools: tools.map((tool) => tool.function.name),
    text: messages.map(textOf).join('\n'),
    images: messages.flatMap(partsOf).filter((part) => part.image_url).map((part) => Buffer.from(part.image_url.url.split(',')[1], 'base64')),
    toolResults: messages.filter(({ role }) => role === 'tool').map(textOf),
  }
}

function reply(response, { model, stream }, content) {
  const message = { role: 'assistant', ...content }
  const finish = { index: 0, finish_reason: content.tool_calls ? 'tool_calls' : 'stop' }
  const usage = { prompt_tokens: 900, completion_tokens: 5, total_tokens: 905 }
  const envelope = (fields) => JSON.stringify({ id: 'e2e', created: 1, model, ...fields })
  if (!stream) {
    return response.writeHead(200, { 'content-type': 'application/json' }).end(envelope({ choices: [{ ...finish, message }], usage }))
  }
  const events = [envelope({ choices: [{ index: 0, delta: message }] }), envelope({ choices: [{ ...finish, delta: {} }], usage }), '[DONE]']
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map((event) => `data: ${event}\n\n`).join(''))
}
