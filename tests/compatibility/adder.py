"""The system under test in the stored runs. They know it by a digest of its source, so it must not be edited."""

import procure
from tests.support.replies import PRICES, sum_of

RUN = {"prices": PRICES, "model_version": "1", "reporter": "Example Agency", "concurrency": 1}
ASKED = []


def adder(question):
    ASKED.append(question.task_id)
    return procure.Answer(f"Answer: {sum_of(question.prompt)}", usage={"input_tokens": 20, "output_tokens": 5})
