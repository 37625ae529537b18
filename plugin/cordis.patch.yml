- insert:
    - id: dsh-vision-plugin
      name: '@dsh-vision/plugin'
