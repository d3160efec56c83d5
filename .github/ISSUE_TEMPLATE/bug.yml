name: Bug report
description: rw did or said something wrong
body:
  - type: textarea
    attributes:
      label: What happened
      description: The command, its output, and what you expected. Name the agent and its version.
    validations:
      required: true
  - type: textarea
    attributes:
      label: Output of rw doctor --json
      description: Run it where the trouble is. It names your remotes and folders, so take out what is private.
      render: json
    validations:
      required: true
