// The usual setting of a test: a dsh home with one route to a loopback endpoint.

import assert from 'node:assert/strict'
import { copyFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Endpoint } from './endpoint.js'
import { png } from './png.js'
import { requirePath, Sandbox, until } from './sandbox.js'

/** The route's models. Only `native` declares image input. */
export const MODELS = { textOnly: 'gpt-3.5-turbo', undeclared: 'gpt-4o', unknown: 'house blend', native: 'qwen3-vl-plus' }
export const ROUTE_KEY = 'sk-route-7f3a91c04be2d586'
export const PLUGIN_ROW = 'dsh-vision-plugin'

/** dsh's own words when read_image is called on a model that does not declare images. */
export function refusal(model) {
  return `Error: cannot read "red.png" as an image: model "${model}" does not declare image input; switch to an image-capable model to read images`
}

export const READ_RED = ['read_image', { file_path: 'red.png' }]

export class Scene extends Sandbox {
  /** This scene's own copy of dsh-vision, which is not on dsh's PATH. */
  binary = join(this.root, 'bin', 'dsh-vision')

  /** A home without the plugin, removed when the test ends. */
  static async bare(t, model = MODELS.textOnly) {
    const scene = new Scene()
    scene.endpoint = await Endpoint.start()
    t.after(() => scene.close())
    Object.assign(scene.env, { E2E_ENDPOINT: scene.endpoint.url, ACME_API_KEY: ROUTE_KEY })
    mkdirSync(join(scene.root, 'bin'))
    copyFileSync(requirePath('DSH_VISION'), scene.binary)
    scene.image('red')
    scene.useModel(model)
    return scene
  }

  /** With the plugin mounted and the bridge not set up. */
  static async mounted(t, model) {
    const scene = await Scene.bare(t, model)
    await scene.vision('bridge', 'install')
    return scene
  }

  /** With the plugin mounted and the native model as the bridge's eyes. */
  static async bridged(t, model) {
    const scene = await Scene.mounted(t, model)
    await scene.vision('bridge', 'set', '--route', `acme/${MODELS.native}`)
    return scene
  }

  /** The config of the llm-pi-ai row, as YAML that starts at the given column. */
  providers(column) {
    return `providers:
  acme:
    api: openai-completions
    baseURL: ${this.endpoint.url}/v1
    apiKeyEnv: ACME_API_KEY
    models:
      - id: ${MODELS.textOnly}
      - id: ${MODELS.undeclared}
      - id: ${MODELS.unknown}
      - id: ${MODELS.native}
        input: [text, image]
`.replace(/^(?=.)/gm, ' '.repeat(column))
  }

  useModel(model) {
    this.write('settings.yaml', `agent-default-model:\n  provider: acme\n  model: ${model}\nllm-pi-ai:\n${this.providers(2)}`)
  }

  /** Saves a picture in the working directory and returns its path. */
  image(colour) {
    return this.write(join(this.work, `${colour}.png`), png(colour))
  }

  /** Mounts a plugin with the given source in every profile, after ours. */
  addPlugin(source) {
    const file = this.write(join(this.root, 'other-plugin.mjs'), source)
    this.write('cordis.patch.yml', JSON.stringify([{ insert: [{ id: 'other-plugin', name: `file://${file}` }] }]))
  }

  /** Starts the Go tests' endpoint, whose models can read a probe's image, and returns its URL. */
  sightedEndpoint() {
    const { output } = this.start(requirePath('SIGHTED'), [])
    return until('the sighted endpoint', () => /^(http\S+)\n/.exec(output.stdout)?.[1])
  }

  /** Runs dsh-vision, requires success, and returns what it printed. */
  async vision(...args) {
    const { code, stdout, stderr } = await this.run(this.binary, [...args, '--dsh', requirePath('DSH_INSTALL')])
    assert.equal(code, 0, `dsh-vision ${args.join(' ')}\n${stdout}${stderr}`)
    return stdout
  }

  /**
   * Runs one headless task in which the model makes the given tool calls.
   * Returns the tool results that the model read, and dsh's stderr.
   */
  async task(...calls) {
    this.endpoint.requests = []
    this.endpoint.script = [...calls]
    const { code, stderr } = await this.dsh(['--profile', 'headless', 'What is in red.png?'])
    assert.equal(code, 0, stderr)
    const { toolResults } = this.endpoint.steps.at(-1)
    assert.equal(toolResults.length, calls.length)
    return { results: toolResults, stderr }
  }

  async close() {
    await super.close()
    this.endpoint.close()
  }
}

/** The attachment ids in the markers that a request holds. */
export function markedIds({ text }) {
  return [...text.matchAll(/attachmentIds \["(sha256:[0-9a-f]{64})"\]/g)].map(([, id]) => id)
}

/** A scripted call that asks about every marked image, as a model would. */
export function askAboutMarked(request) {
  const [, tool] = /call (\w+) with attachmentIds/.exec(request.text) ?? []
  return [tool ?? 'no_marker_found', { attachmentIds: markedIds(request), question: 'What colour is it?' }]
}
