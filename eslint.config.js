import js from '@eslint/js'
import globals from 'globals'

export default [
  { ignores: ['.cache/', 'dist/', '**/testdata/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.nodeBuiltin },
    rules: {
      eqeqeq: 'error',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['**/*.{js,mjs}'], ignores: ['plugin/src/client.js'], languageOptions: { globals: globals.node } },
  {
    // dsh's packages cannot be imported from where the plugin is mounted.
    files: ['plugin/src/**'],
    rules: { 'no-restricted-imports': ['error', { patterns: [{ regex: '^(?!node:|\\./)' }] }] },
  },
  { files: ['plugin/src/client.js'], languageOptions: { sourceType: 'script', globals: globals.browser } },
  // These hand functions to the browser to run.
  { files: ['e2e/browser.test.js', 'e2e/harness/browser.js'], languageOptions: { globals: globals.browser } },
]
