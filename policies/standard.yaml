format: procure.policy/1
name: standard
description: Enough to know what was measured, on which model, and how.
extends: minimal
require:
  - model.name
  - model.version
  - benchmark.name
  - benchmark.split
  - result.metric
  - result.unit
  - result.n
  - prompt.template
  - prompt.few_shot
  - scorer.name
  - run_date
require_if_judged:
  - scorer.judge.model
  - scorer.judge.version
  - scorer.judge.prompt
