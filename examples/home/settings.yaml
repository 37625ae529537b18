# An example dsh home. Try: dsh-vision doctor --home examples/home
agent-default-model:
  provider: gateway
  model: gpt-4o

llm-pi-ai:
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
