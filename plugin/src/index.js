// The plugin's entry. It declares no required service and no config schema,
// because dsh refuses to start when a row is left waiting or throws.

import { Binary } from './binary.js'
import { startBridge } from './bridge.js'
import { startGuidance } from './guidance.js'
import { bootFinished } from './host.js'
import { createLog, messageOf } from './log.js'
import { startSettings } from './settings.js'
import { Status } from './status.js'

/** @import { Context, Services } from './dsh.js' */

/**
 * @typedef {object} Config The row's config.
 * @property {unknown} [rewrite] `false` logs a refusal and leaves its text alone.
 * @property {unknown} [binary] The path of dsh-vision, in place of the search.
 */

export const name = 'dsh-vision'

/**
 * @param {Context} ctx
 * @param {Config | null} [config]
 */
export function apply(ctx, config) {
  const log = createLog(ctx)
  const binary = new Binary(ctx, typeof config?.binary === 'string' ? config.binary : undefined)
  const status = new Status(binary, log)
  const booted = bootFinished(ctx)

  /**
   * Starts one feature while dsh has the services for it, and says why if not.
   * @template {keyof Services} Name
   * @param {string} title
   * @param {Name[]} services
   * @param {(ctx: Context & Pick<Services, Name>) => void} start
   * @param {() => unknown} [expected] Whether this profile should have them.
   */
  function feature(title, services, start, expected = () => true) {
    ctx.inject(services, (scope) => {
      try {
        start(scope)
      } catch (error) {
        log(`${title} is off: ${messageOf(error)}`)
      }
    })
    void booted.then(() => {
      const missing = services.find((service) => !ctx.get(service))
      if (missing && expected()) log(`${title} is off: this dsh has no "${missing}" service`)
    })
  }

  feature('guidance', ['tools'], (scope) => startGuidance(scope, { binary, status, log, rewrite: config?.rewrite !== false }))
  feature('the bridge', ['tools', 'llm'], (scope) => startBridge(scope, { binary, status, log, booted }))
  feature('the Settings page', ['connection'], (scope) => startSettings(scope, { binary, status }), () => ctx.get('webServer'))
}
