// Adds the next step to read_image's refusal, which on its own blames the model.

import { findOnPath, LOCAL_TIMEOUT_MS } from './binary.js'
import { routeOf } from './host.js'
import { messageOf } from './log.js'

/** @import { Binary } from './binary.js' */
/** @import { Context, ToolCall, ToolResult } from './dsh.js' */
/** @import { Log } from './log.js' */
/** @import { Status } from './status.js' */

/**
 * @typedef {object} Verdict One model in doctor's report.
 * @property {string} route
 * @property {string} id
 * @property {string[] | null} input
 * @property {'yes' | 'no' | 'unknown'} sees
 * @property {string} evidence Why it is thought to see or not.
 * @property {string} origin What decided its input; "declared" is the model's own entry.
 * @property {string} [file]
 * @property {number} [line]
 * @property {string} key The adapter's name for the list of inputs.
 * @property {string} [next] The next command, quoted for the shell.
 */

const DO_NOT_DECLARE = 'Do not declare image input for it: its endpoint would fail every later turn.'
const USE_BRIDGE = 'The vision bridge lets another model look for it; ask the user to set that up, in Settings > Vision Bridge or with `dsh-vision bridge set`.'
const OWN_TERMINAL = 'If your shell is denied a write or lacks the API key, ask the user to run it in their own terminal.'
const GENERAL_ADVICE = [
  'dsh refuses images for any model whose config does not declare them, even one that can see.',
  'Only if this model is known to accept images, add `input: [text, image]` to its entry in the provider\'s `models` list',
  '(the key is `inputModalities` on DeepSeek\'s own route). Never declare it on a guess: a text-only endpoint then fails every later turn.',
  '`dsh-vision doctor`, once installed, tells which case this is.',
].join(' ')

/**
 * @param {Context} ctx
 * @param {{ binary: Binary, status: Status, log: Log, rewrite: boolean }} options
 */
export function startGuidance(ctx, { binary, status, log, rewrite }) {
  ctx.on('tools/post-execute', async (call, result, next) => {
    const decision = await next()
    const model = refusedModel(call, result)
    if (model === undefined || decision.kind !== 'accept') return decision
    if (!rewrite) {
      log(`read_image was refused for "${model}"; \`dsh-vision doctor\` says what to do`)
      return decision
    }
    const advice = await advise(binary, status, call, model).catch((error) => {
      if (!call.signal.aborted) log(`guidance is general only: ${messageOf(error)}`)
      return GENERAL_ADVICE
    })
    const [refusal, ...rest] = decision.content ?? result.content
    if (refusal?.type !== 'text') return decision
    return { ...decision, content: [{ ...refusal, text: `${refusal.text}\n\n${advice}` }, ...rest] }
  })
}

/**
 * The model that the result names, if it is exactly dsh's refusal of this call.
 * @param {ToolCall} call
 * @param {ToolResult} result
 */
function refusedModel(call, result) {
  if (call.name !== 'read_image' || !result.isError) return undefined
  const before = `cannot read "${call.arguments?.file_path}" as an image: model "`
  const after = '" does not declare image input; switch to an image-capable model to read images'
  const message = result.error?.message ?? ''
  return message.startsWith(before) && message.endsWith(after) ? message.slice(before.length, -after.length) : undefined
}

/**
 * @param {Binary} binary
 * @param {Status} status
 * @param {ToolCall} call
 * @param {string} model
 */
async function advise(binary, status, call, model) {
  const { provider } = routeOf(call.agent)
  /** @type {{ profiles: { models: Verdict[] }[] }} */
  const report = await binary.run(['doctor'], {
    operands: [provider ? `${provider}/${model}` : model],
    signal: call.signal,
    timeout: LOCAL_TIMEOUT_MS,
  })
  const verdict = report.profiles.flatMap((profile) => profile.models).find(({ route, id }) => route === provider && id === model)
  if (!verdict) throw new Error(`doctor does not list "${model}"`)
  const { fault } = await status.state()
  const advice = adviceFor(verdict, fault ? `The vision bridge would let another model look for it, but is not working. Tell the user why: ${fault}` : USE_BRIDGE)
  return findOnPath() ? advice : `${advice}\ndsh-vision is not on PATH; run it as ${JSON.stringify(binary.locate())}.`
}

/**
 * The agent may act on this text, so it is told to run doctor's command only
 * where that declares on evidence, or merely probes.
 * @param {Verdict} verdict
 * @param {string} aboutBridge
 */
function adviceFor({ route, id, input, sees, evidence, origin, file, line, key, next }, aboutBridge) {
  const name = JSON.stringify(`${route}/${id}`)
  const place = file ? ` at ${file}:${line}` : ''
  const declaration = `\`${key}: [text, image]\``
  const command = `\n  ${next}\n${OWN_TERMINAL}`
  if (sees === 'no') return `${name} is a text-only model (${evidence}). ${DO_NOT_DECLARE} ${aboutBridge}`
  if (input?.includes('image')) {
    return `The config${place} already declares image input for ${name}, but this dsh has not loaded it. Ask the user to restart dsh.`
  }
  if (sees === 'yes' && next && origin === 'declared') {
    return `${name} can see images (${evidence}), but its config${place} limits it to text, perhaps on purpose.`
      + ` Ask the user first. Only if they agree, this sets ${declaration}:${command}`
  }
  if (sees === 'yes' && next) {
    return `${name} can see images (${evidence}); dsh refuses them only because its config${place} lacks ${declaration}.`
      + ` Run this, then call read_image again:${command}`
  }
  if (next?.startsWith('dsh-vision probe ')) {
    return `It is not known whether ${name} can see images (${evidence}). Do not declare image input on a guess:`
      + ` a text-only endpoint then fails every later turn. This sends it a small test image to find out:${command}`
  }
  return `No safe change to the config is known for ${name} (${evidence}). Leave it as it is; \`dsh-vision doctor\` explains it to the user. ${aboutBridge}`
}
