# An example dsh home. Try: dsh-vision doctor --home examples/home
- id: llm-pi-ai
  config:
    providers:
      gateway:
        api: openai-completions
        baseURL: https://gateway.example/v1
        apiKeyEnv: GATEWAY_API_KEY
        models:
          - id: gpt-4o
          - id: claude-sonnet-4-5
            input: [text, image]
          - id: glm-5.3
          - id: team-vl-7b

- id: llm-deepseek-account
  disabled: true
