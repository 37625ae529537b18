// The server's half of Settings > Vision Bridge.

import { LOCAL_TIMEOUT_MS } from './binary.js'
import { serve } from './transport.js'

/** @import { Binary } from './binary.js' */
/** @import { Context, Services } from './dsh.js' */
/** @import { Verdict } from './guidance.js' */
/** @import { Draft, Page } from './page.js' */
/** @import { Report, Status } from './status.js' */
/** @import { Handler } from './transport.js' */

/**
 * @param {Context & Pick<Services, 'connection'>} ctx
 * @param {{ binary: Binary, status: Status }} options
 */
export function startSettings(ctx, { binary, status }) {
  /** @type {Record<string, Handler>} */
  const handlers = {
    load: () => loadPage(binary),
    async save(draft) {
      await runWithDraft(binary, 'set', draft, { timeout: LOCAL_TIMEOUT_MS })
      status.forget()
      return loadPage(binary)
    },
    async test(draft, signal) {
      const { outcome, model, reason } = await runWithDraft(binary, 'test', { ...draft, enabled: undefined }, { signal })
      return { sees: outcome === 'sees', model, reason }
    },
  }
  serve(ctx.connection, new Map(Object.entries(handlers)))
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
  // An endpoint stays saved beside a route, for the user to come back to.
  const shown = (/** @type {string} */ name) => settings[name].value || settings[name].unused || ''
  return {
    ready: profile.ready,
    problem: profile.problem,
    settings: {
      enabled: settings.enabled.value === 'true',
      route: settings.route.value,
      baseUrl: shown('baseUrl'),
      model: shown('model'),
      hasKey: Boolean(shown('apiKey') || shown('apiKeyEnv')),
    },
    abridgedUrl: settings.baseUrl.abridged,
    overrides: Object.values(settings).flatMap(({ variable }) => variable ?? []),
    models: profile.models.map(({ route, id, state }) => {
      const { sees = 'unknown', evidence, next } = verdicts.get(keyOf({ route, id })) ?? {}
      return { route, id, state, sees, evidence, next }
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
