line-length: false
no-duplicate-heading:
  siblings_only: true
