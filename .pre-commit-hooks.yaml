# Both hooks read the whole tree, because a file's translation depends on the others.
- id: hipify-scan
  name: hipify-rs scan
  description: Refuses CUDA code that would not translate to HIP.
  language: script
  entry: tools/released scan --quiet --deny warnings
  pass_filenames: false
  files: (?i)\.(cu|cuh|cuinl|hip|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|inc|ipp|tpp|tcc|toml)$
- id: hipify-check
  name: hipify-rs --check
  description: Refuses a commit that leaves the translated tree out of date.
  language: script
  entry: tools/released --check
  pass_filenames: false
  always_run: true
