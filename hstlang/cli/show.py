"""`hst show`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from hstlang import api
from hstlang.cli.common import Overrides, Pairs, Seed, note, read_pairs, warn
from hstlang.cli.progress import progress_bar
from hstlang.diagnostics import fault
from hstlang.pipeline.workers import Workers


def show(
    spec: Path,
    name: str | None = None,
    /,
    *,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    policy: bool = False,
    trace: str | None = None,
    actions: Annotated[list[str] | None, Parameter(consume_multiple=True, json_list=False)] = None,
    task: Pairs = None,
    overrides: Overrides = None,
    seed: Seed = None,
) -> None:
    """Draw a world, with its coordinates, marks, places and phases.

    Args:
        spec: The spec that declares the world.
        name: The world, if there are several. The name of some traces shows the first of them.
        output: Write an SVG picture.
        policy: Overlay the optimal policy.
        trace: Overlay a trace, as in walks or walks:3.
        actions: Step through these, as in down,right*3,grab, naming the lines that apply.
        task: A task parameter's value, as in source=R or goal=3,4. May be repeated.
        overrides: A parameter's value, as in minsup=0.6. May be repeated.
        seed: In place of the spec's own seed.
    """
    from hstlang.language.spec import Stage
    from hstlang.pipeline import showing

    if policy + (trace is not None) + (actions is not None) > 1:
        raise fault("give only one of `--policy`, `--trace` and `--actions`")
    loaded, given = api.load(spec, read_pairs("--set", overrides), seed), read_pairs("--task", task)
    warn(loaded.diagnostics)
    named, account = loaded.declared.get(name or ""), ""
    if isinstance(named, Stage) and named.method.kind == "traces" and not (policy or actions):
        trace = trace or name
    if trace is not None:
        if name is not None:
            showing.chosen_world(loaded, name)  # which refuses an unknown name
        scene = showing.trace_scene(loaded, trace, given, Workers(None, progress_bar))
    else:
        scene = showing.plain_scene(loaded, showing.chosen_world(loaded, name), given)
    if policy:
        scene = showing.with_policy(scene)
    if actions is not None:
        scene, account = showing.with_actions(scene, actions)
    if output:
        from hstlang.pipeline.files import write_picture
        from hstlang.render.scene_picture import scene_picture

        write_picture(scene_picture(scene), output)
        note(f"Wrote {output}")
    else:
        from hstlang.render.scene_text import scene_text

        print(scene_text(scene), end="\n\n" if account else "\n")
    if account:
        print(account)
