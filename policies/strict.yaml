format: procure.policy/1
name: strict
description: Enough for the buyer to score every answer again, against a locked suite.
extends: standard
require:
  - model.provider
  - reporter.organization
  - reporter.relationship
  - benchmark.revision
  - harness.name
  - harness.version
  - prompt.system
  - protocol.attempts
  - protocol.repeats
  - protocol.tools
  - protocol.configurations_tried
  - scorer.version
  - samples
  - samples.output
rules:
  suite_not_checked: blocking
  unpinned_model: blocking
  unpinned_judge: blocking
  self_judged: blocking
  served_model_mismatch: blocking
  future_date: blocking
  implausible_usage: blocking
  copied_outputs: blocking
