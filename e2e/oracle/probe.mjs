// A dsh plugin, mounted by oracle.mjs. It records what dsh resolved, and exits.

import { realpathSync, writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'

const FIBER_FAILED = 3

export const name = 'oracle-probe'

export function apply(ctx) {
  // Importing the running launcher settles when its top-level await does,
  // which is when boot is complete. dsh reports a failed boot itself.
  import(pathToFileURL(realpathSync(process.argv[1])).href).then(async () => {
    writeFileSync(process.env.ORACLE_OUT, JSON.stringify(await snapshot(ctx)))
    ctx.get('appExit')(0)
  }, () => {})
}

async function snapshot(ctx) {
  const llm = ctx.get('llm')
  const inputsOf = async (route, id) => (await llm.resolveModelInfo(route, id)).inputModalities ?? null
  const providers = {}
  const errors = []
  for (const { id: route } of llm.listProviders()) {
    providers[route] = {}
    try {
      for (const { id } of await llm.listModels(route)) providers[route][id] = await inputsOf(route, id)
    } catch (error) {
      errors.push({ source: route, message: error.message })
    }
  }

  // An invalid settings section fails only a child fiber: dsh boots and prints nothing.
  for (const runtime of ctx.registry.values()) {
    for (const fiber of runtime.fibers) {
      if (fiber.state === FIBER_FAILED) await fiber.await().catch(({ message }) => errors.push({ source: fiber.name, message }))
    }
  }
  // Some refusals reach only dsh's in-memory log.
  for (const { type, name: source, args: [error] } of ctx.logger.buffer) {
    if (type === 'error' && error instanceof Error && !errors.some(({ message }) => message === error.message)) {
      errors.push({ source, message: error.message })
    }
  }

  const { provider, model } = ctx.get('agentDefaultModel')?.currentSelection() ?? {}
  const defaultModel = provider === undefined ? null : {
    provider,
    model,
    ...await inputsOf(provider, model).then((inputModalities) => ({ inputModalities }), ({ message }) => ({ error: message })),
  }
  return { defaultModel, providers, errors }
}
