- id: treeaccept-lint
  name: treeaccept lint
  description: Check scenario trees, wordings, journeys and packs before any dialogue has run.
  entry: treeaccept lint
  language: python
  files: (^|/)(treeaccept\.ya?ml$|(trees|paraphrase_families|journeys|profiles|packs)/.*\.(ya?ml|json)$)
  pass_filenames: false
