- id: relnotes-lint
  name: relnotes lint
  description: Find mistakes in a changelog's dates, versions, sections and links.
  entry: relnotes lint
  language: golang
  files: (?i)(^|/)(changelog[^/]*|changes|history|news)\.(md|markdown)$
  require_serial: true
