// The parts of dsh that the plugin touches. It imports nothing from dsh, so
// these shapes are the whole contract; an optional member varies by release.

export interface ImageRef {
  attachmentId: string
  width: number
  height: number
  name?: string
}

export interface Block {
  type: string
  text?: string
  attachment?: ImageRef
  /** Before 0.2, a tool's result is a block that nests its own. */
  content?: Block[]
}

export interface Message {
  content: Block[]
}

export interface Route {
  provider: string
  model: string
}

export interface LlmRequest extends Route {
  messages: Message[]
  signal?: AbortSignal
}

export interface ModelInfo {
  inputModalities?: string[]
}

export interface Llm {
  resolveModelInfo(provider: string, model: string, signal?: AbortSignal): Promise<ModelInfo>
  stream(request: LlmRequest): AsyncIterable<unknown>
}

export interface SessionEvent {
  data?: Partial<Message> & { message?: Message }
}

export interface Session {
  header: { cwd?: string }
  requestHeader(): { config: Route } | undefined
  deriveMessages(): Message[]
  events?: SessionEvent[]
  snapshotEvents?(): SessionEvent[]
}

export interface Agent {
  ctx?: Context
  options: Partial<Route>
  session: Session
}

export interface ToolCall {
  name: string
  arguments: Record<string, unknown>
  agent?: Agent
  signal: AbortSignal
}

export interface ToolResult {
  isError: boolean
  error?: { message: string }
  content: Block[]
}

export interface ToolDecision {
  kind: string
  content?: Block[]
}

export interface ToolDefinition {
  name: string
  description: string
  parameters: object
  output: { schema: object, render(args: unknown, value: string): Block[] }
  isConcurrencySafe(): boolean
  execute(args: Record<string, unknown>, call: ToolCall): Promise<string>
}

export interface Assembly {
  tools: { name: string }[]
  variables?: Partial<Route>
}

export interface AssemblyContext {
  scope?: object
  signal?: AbortSignal
}

export interface FileTarget {
  displayPath: string
}

export type RpcHandler = (endpoint: string, payload: unknown, signal: AbortSignal) => Promise<{ ok: true, value: unknown }>

export interface FetchRoute {
  path: string
  methods: string[]
  requestBody: 'buffered'
  fetch(request: Request): Promise<Response>
}

export interface Services {
  llm: Llm
  tools: {
    register(definition: ToolDefinition): () => void
    get(name: string, scope?: object): ToolDefinition | undefined
  }
  attachments: {
    readImage(ref: ImageRef, signal: AbortSignal): Promise<{ data: Uint8Array }>
  }
  fs: {
    resolve(path: string, options: { cwd?: string, signal: AbortSignal }): Promise<FileTarget>
    stat(target: FileTarget, signal: AbortSignal): Promise<{ type: string } | undefined>
    readBytes(target: FileTarget, signal: AbortSignal, maxBytes: number): Promise<Uint8Array>
  }
  systemPrompt: { assemble(context: AssemblyContext): Promise<Assembly> }
  connection: {
    rpc: { handle(channel: string, handler: RpcHandler, options: { authority: 'loopback' }): unknown }
    fetch?: { register(route: FetchRoute): unknown }
  }
  webServer: object
  loader: { await?(): Promise<void> }
  launchEnvironment: { get(name: string): { source: string } | undefined }
}

export interface Events {
  'llm/stream'(request: LlmRequest, next: () => AsyncIterable<unknown>): AsyncIterable<unknown>
  'tools/execute'(call: ToolCall, next: () => Promise<ToolResult>): Promise<ToolResult>
  'tools/post-execute'(call: ToolCall, result: ToolResult, next: () => Promise<ToolDecision>): Promise<ToolDecision>
  'system-prompt/assemble'(assembly: Assembly, context: AssemblyContext, next: () => Promise<Assembly>): Promise<Assembly>
}

export interface Context {
  /** The file URL of the profile's directory. */
  baseUrl?: string
  logger: { warn(message: string): void }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): unknown
  inject<Name extends keyof Services>(names: Name[], start: (ctx: Context & Pick<Services, Name>) => void): unknown
  effect(start: () => () => void): unknown
}
