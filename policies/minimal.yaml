format: procure.policy/1
name: minimal
description: The least that lets a result be run again, as in Evaluation Cards.
require:
  - generation.temperature
  - generation.max_tokens
require_if_agentic:
  - protocol.plan
  - protocol.limits
# Every other policy starts from these severities and thresholds.
rules:
  missing_field: blocking
  suite_mismatch: blocking
  config_mismatch: blocking
  task_set_mismatch: blocking
  score_mismatch: {severity: blocking, max_excess: 0.01}
  incomplete_run: blocking
  declaration_conflict: blocking
  source_conflict: blocking
  suite_not_checked: warning
  unpinned_model: warning
  unpinned_judge: warning
  self_judged: warning
  served_model_mismatch: warning
  future_date: warning
  implausible_usage: {severity: warning, min_tokens_per_word: 0.5}
  copied_outputs: {severity: warning, max_share: 0.2, min_length: 100}
  stale_run: {severity: warning, max_age_days: 180}
  multiple_configurations: {severity: warning, max_configurations: 1}
  impossible_score: warning
  variant_divergence: {severity: warning, max_gap: 0.05}
  cross_party_divergence: {severity: warning, max_gap: 0.05}
  source_note: warning
  late_bid: warning
  superseded: blocking
  barred_model: blocking
  audit_failed: blocking
