// The server's half of Settings > Vision Bridge. It answers on a channel of dsh's
// own connection, and so behind dsh's checks of Host and Origin, and the sign-in
// of the releases that have one.

import { LOCAL_TIMEOUT_MS } from './binary.js'
import { messageOf } from './log.js'

/** @import { Binary } from './binary.js' */
/** @import { Context, Services } from './dsh.js' */
/** @import { Verdict } from './guidance.js' */
/** @import { Draft, Page } from './page.js' */
/** @import { Report, Status } from './status.js' */

/**
 * @param {Context & Pick<Services, 'connection'>} ctx
 * @param {{ binary: Binary, status: Status }} options
 */
export function startSettings(ctx, { binary, status }) {
  /**
   * @param {string} endpoint
   * @param {Draft} draft
   * @param {AbortSignal} signal
   */
  async function answer(endpoint, draft, signal) {
    switch (endpoint) {
      case 'load':
        return loadPage(binary)
      case 'save':
        await runWithDraft(binary, 'set', draft, { timeout: LOCAL_TIMEOUT_MS })
        status.forget()
        return loadPage(binary)
      case 'test': {
        const { outcome, model, reason } = await runWithDraft(binary, 'test', draft, { signal })
        return { sees: outcome === 'sees', model, reason }
      }
      default:
        throw new Error(`there is no "${endpoint}"`)
    }
  }

  // A failure travels as a value, since dsh's page accepts only its own error codes.
  ctx.connection.rpc.handle('/dsh-vision', async (endpoint, payload, signal) => ({
    ok: true,
    value: await answer(endpoint, payload ?? {}, signal).catch((error) => ({ error: messageOf(error) })),
  }), { authority: 'loopback' })
}

/**
 * Picks each field by name, so that no part of a key reaches the browser.
 * @param {Binary} binary
 * @returns {Promise<Page>}
 */
async function loadPage(binary) {
  const options = { timeout: LOCAL_TIMEOUT_MS }
  /** @type {[Report, { profiles: { models: Verdict[] }[] }]} */
  const [{ settings, profiles: [profile] }, doctor] = await Promise.all([binary.run(['bridge', 'status'], options), binary.run(['doctor'], options)])
  const keyOf = (/** @type {{ route: string, id: string }} */ { route, id }) => JSON.stringify([route, id])
  const verdicts = new Map(doctor.profiles[0].models.map((verdict) => [keyOf(verdict), verdict]))
  return {
    ready: profile.ready,
    problem: profile.problem,
    settings: {
      enabled: settings.enabled.value === 'true',
      route: settings.route.value,
      baseUrl: settings.baseUrl.value,
      model: settings.model.value,
      hasKey: Boolean(settings.apiKey.value || settings.apiKeyEnv.value),
    },
    overrides: Object.values(settings).flatMap(({ variable }) => variable ?? []),
    models: profile.models.map(({ route, id, state }) => {
      const { sees = 'unknown', next } = verdicts.get(keyOf({ route, id })) ?? {}
      // For a model that cannot see, the next step is this very page.
      return { route, id, state, sees, next: sees === 'no' && state !== 'native' ? undefined : next }
    }),
  }
}

/**
 * Runs `bridge set` or `bridge test`, which judge the draft. The key goes on
 * stdin, to stay out of the process list.
 * @param {Binary} binary
 * @param {'set' | 'test'} command
 * @param {Draft} draft
 * @param {{ signal?: AbortSignal, timeout?: number }} options
 */
function runWithDraft(binary, command, { enabled, route, baseUrl, model, apiKey, removeKey }, options) {
  if ([route, baseUrl, model, apiKey].some((text) => text !== undefined && typeof text !== 'string')) throw new Error('a setting must be text')
  const flags = Object.entries({ enabled, route, 'base-url': baseUrl, model, 'api-key-env': removeKey ? '' : undefined })
    .flatMap(([name, value]) => value === undefined ? [] : `--${name}=${value}`)
  const key = removeKey ? '' : apiKey || undefined
  if (key !== undefined) flags.push('--api-key-stdin')
  return binary.run(['bridge', command, ...flags], { ...options, stdin: key })
}
