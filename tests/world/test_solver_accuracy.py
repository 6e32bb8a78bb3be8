"""Values are right to 1e-8 even when they are large and settle slowly."""

import pytest
from world_helpers import compiled, written

from hstlang.world.solver import solve


@pytest.mark.parametrize(("discount", "pay", "value"), [(0.999, 20, 20_000), (0.9999, 1, 10_000)])
def test_a_reward_earned_for_ever_sums_exactly(discount, pay, value, tmp_path):
    text = f"""world w {{
      layout 1 by 2
      discount {discount}
      start (0, 0)
      phases {{ going -> success at (0, 1) }}
      rewards {{ on left: {pay} }}
    }}"""
    assert solve(compiled(written(tmp_path, text))).value == pytest.approx(value, abs=1e-8)
