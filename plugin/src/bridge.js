// The bridge: on a text-only route, images become markers and a tool looks at them.

import { admitImages } from './admission.js'
import { describeTool } from './describe.js'
import { imagesIn, withMarkers } from './images.js'
import { messageOf } from './log.js'

/** @import { Binary } from './binary.js' */
/** @import { Context, LlmRequest, Route, Services, ToolDefinition } from './dsh.js' */
/** @import { Log } from './log.js' */
/** @import { Status } from './status.js' */

const TOOL_NAMES = ['vision_describe', 'dsh_vision_describe']

/**
 * @param {Context & Pick<Services, 'llm' | 'tools'>} ctx
 * @param {{ binary: Binary, status: Status, log: Log, booted: Promise<void> }} options
 */
export function startBridge(ctx, { binary, status, log, booted }) {
  const { llm, tools } = ctx
  // Admitting an image that cannot be marked would break the conversation.
  for (const [name, seam] of Object.entries({
    'llm.resolveModelInfo': llm.resolveModelInfo, 'llm.stream': llm.stream, 'tools.register': tools.register, 'tools.get': tools.get,
  })) {
    if (typeof seam !== 'function') throw new Error(`this dsh has no ${name}`)
  }

  const resolveNatively = llm.resolveModelInfo.bind(llm)
  /** @type {{ definition: ToolDefinition, unregister: () => void } | undefined} */
  let tool
  let stopped = false
  ctx.effect(() => () => { stopped = true })
  const ready = async () => !stopped && await status.ready() && !stopped

  /**
   * @param {Partial<Route>} route
   * @param {AbortSignal} [signal]
   */
  async function declaresImages({ provider, model }, signal) {
    if (!provider || !model) return undefined
    // dsh reports a route that cannot be resolved, when it sends the request.
    const info = await resolveNatively(provider, model, signal).catch(() => undefined)
    return info?.inputModalities?.includes('image')
  }

  /**
   * Keeps the tool registered exactly while the bridge is ready, under a name
   * that no other plugin holds in the given scope.
   * @param {object} [scope]
   */
  async function syncTool(scope) {
    const free = (/** @type {string} */ name) => [undefined, tool?.definition].includes(tools.get(name, scope))
    const wanted = await ready()
    try {
      if (wanted && tool && free(tool.definition.name)) return
      tool?.unregister()
      tool = undefined
      if (!wanted) return
      const name = TOOL_NAMES.find(free)
      if (!name) throw new Error(`other plugins hold the names ${TOOL_NAMES.join(' and ')}`)
      // Only the switch matters during a call: ask finds any other fault itself.
      const definition = describeTool(ctx, name, binary, () => status.ready(Infinity))
      tool = { definition, unregister: tools.register(definition) }
    } catch (error) {
      stopped = true
      log(`the bridge is off: ${messageOf(error)}`)
    }
  }

  /**
   * The loop's requests are frozen and `next` takes none, so a marked copy is
   * sent as a request of its own. The session log never sees that copy.
   * @param {LlmRequest} request
   * @param {() => AsyncIterable<unknown>} next
   */
  async function* streamWithMarkers(request, next) {
    if (await declaresImages(request, request.signal) === false) {
      await syncTool()
      // A fault admits no new image, and must not fail the conversations that hold one.
      if (tool || (await status.state()).fault) {
        return yield* llm.stream({ ...request, messages: withMarkers(request.messages, tool?.definition.name) })
      }
    }
    yield* next()
  }

  ctx.on('llm/stream', (request, next) => imagesIn(request.messages).length > 0 ? streamWithMarkers(request, next) : next())

  // Each step begins here, which is what makes a change of settings live.
  const repeated = new WeakSet()
  ctx.on('system-prompt/assemble', async (_assembly, context, next) => {
    const systemPrompt = ctx.get('systemPrompt')
    const offered = tool
    await syncTool(context.scope)
    // dsh listed the tools before this hook ran, so a change needs one more pass.
    if (systemPrompt && tool !== offered && !repeated.has(context)) {
      const again = { ...context }
      repeated.add(again)
      return systemPrompt.assemble(again)
    }
    const assembly = await next()
    // A model that sees for itself is not offered the tool.
    if (!tool || !await declaresImages(assembly.variables ?? {}, context.signal)) return assembly
    return { ...assembly, tools: assembly.tools.filter(({ name }) => name !== tool?.definition.name) }
  }, { prepend: true })

  admitImages(ctx, resolveNatively, ready)

  // Registering last lets another plugin take the name: were it second, its
  // own registration would throw and stop dsh from starting.
  void booted.then(() => syncTool())
}
