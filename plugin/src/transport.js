// Carries the Settings page's calls over dsh's own connection, and so behind its
// checks of Host and Origin, and the sign-in of the releases that have one.

import { messageOf } from './log.js'

/** @import { Services } from './dsh.js' */

/** @typedef {(payload: any, signal: AbortSignal) => Promise<object>} Handler */

/**
 * @param {Services['connection']} connection
 * @param {Map<string, Handler>} handlers By the name that the page calls.
 */
export function serve(connection, handlers) {
  /**
   * A failure travels as a value, since the page accepts only dsh's error codes.
   * @param {string} name
   * @param {unknown} payload
   * @param {AbortSignal} signal
   * @returns {Promise<{ ok: true, value: object }>}
   */
  async function answer(name, payload, signal) {
    try {
      const handler = handlers.get(name)
      if (!handler) throw new Error(`there is no "${name}"`)
      return { ok: true, value: await handler(payload ?? {}, signal) }
    } catch (error) {
      return { ok: true, value: { error: messageOf(error) } }
    }
  }

  try {
    connection.rpc.handle('/dsh-vision', answer, { authority: 'loopback' })
  } catch (error) {
    // From 0.1.5 that call throws for every plugin, and routes go under /api.
    if (!connection.fetch) throw error
    for (const name of handlers.keys()) {
      connection.fetch.register({
        path: `/api/dsh-vision/${name}`,
        methods: ['POST'],
        requestBody: 'buffered',
        async fetch(request) {
          const { rpcId, payload } = await request.json()
          return Response.json({ type: 'server-response', rpcId, result: await answer(name, payload, request.signal) })
        },
      })
    }
  }
}
