// What settings.js and the page in client.js say to each other, and the parts
// of dsh Web that the page touches.

export interface PageModel {
  route: string
  id: string
  sees: 'yes' | 'no' | 'unknown'
  state: 'native' | 'bridged' | 'blocked' | 'unknown'
  evidence?: string
  next?: string
}

export interface Page {
  ready: boolean
  problem?: string
  settings: { enabled: boolean, route: string, baseUrl: string, model: string, hasKey: boolean }
  /** The base URL has a query or user info, which may be secret and is not shown. */
  abridgedUrl?: boolean
  /** The environment variables that outrank the file. */
  overrides: string[]
  models: PageModel[]
}

/** A change to the settings. What is absent stays as it is. */
export interface Draft {
  enabled?: boolean
  route?: string
  baseUrl?: string
  model?: string
  apiKey?: string
  removeKey?: boolean
}

export type Translate<Key> = (key: Key, values?: Record<string, string>) => string

export interface ClientContext {
  inject(names: string[], start: (ctx: ClientContext) => void): unknown
  effect(start: () => () => void): unknown
  locale: {
    register(namespace: string, dictionaries: Record<string, Record<string, string>>): () => void
    bind(namespace: string): Translate<string>
  }
  slots: {
    inject(name: string, register: () => unknown): unknown
    register(slot: object, component: unknown): unknown
  }
  connection: {
    rpc: { call(channel: string, endpoint: string, payload: object): Promise<{ value?: any, error?: { message: string } }> }
  }
}

declare global {
  interface Window {
    __ModuleLoader__: {
      load(module: { id: string, factory(require: (name: 'react') => typeof import('react')): object }): void
    }
  }
}
