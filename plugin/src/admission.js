// Lets images into a conversation on a text-only route while the bridge is ready.
// dsh's gates ask llm.resolveModelInfo before any hook runs, so that is wrapped.

import { AsyncLocalStorage } from 'node:async_hooks'
import { routeOf } from './host.js'

/** @import { Agent, Context, Llm, Services } from './dsh.js' */

/**
 * Claims as little as each gate needs. An upload passes when the inputs are
 * unknown. A tool wants "image", and is told so only of its own agent's model,
 * so that no other plugin takes a blind model for one that sees.
 * @param {Context & Pick<Services, 'llm'>} ctx
 * @param {Llm['resolveModelInfo']} resolveNatively
 * @param {() => Promise<boolean>} ready
 */
export function admitImages(ctx, resolveNatively, ready) {
  const { llm } = ctx
  /** @type {AsyncLocalStorage<Agent | undefined>} */
  const caller = new AsyncLocalStorage()

  /** @type {Llm['resolveModelInfo']} */
  async function resolveModelInfo(provider, model, signal) {
    const info = await resolveNatively(provider, model, signal)
    const { inputModalities, ...withoutInputs } = info
    if (!inputModalities || inputModalities.includes('image') || !await ready()) return info
    const route = routeOf(caller.getStore())
    return route.provider === provider && route.model === model
      ? { ...info, inputModalities: [...inputModalities, 'image'] }
      : withoutInputs
  }

  ctx.on('tools/execute', (call, next) => caller.run(call.agent, next))
  ctx.effect(() => {
    const previous = Object.getOwnPropertyDescriptor(llm, 'resolveModelInfo')
    Object.defineProperty(llm, 'resolveModelInfo', { value: resolveModelInfo, configurable: true, writable: true })
    return () => {
      // Under another plugin's wrapper this one stays, and is never ready again.
      if (Object.getOwnPropertyDescriptor(llm, 'resolveModelInfo')?.value !== resolveModelInfo) return
      if (previous) Object.defineProperty(llm, 'resolveModelInfo', previous)
      else Reflect.deleteProperty(llm, 'resolveModelInfo')
    }
  })
}
