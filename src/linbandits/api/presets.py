"""Which preset a user's options ask for."""

from linbandits.checks import Declined, InputError
from linbandits.identification.options import Options
from linbandits.identification.presets import PRESETS

LEARNED = "learned"


def preset_for(preset: str | None, **proof: object) -> str:
    """The learned preset, unless an option that only a proof has a use for is not None."""
    asked = [name for name, value in proof.items() if value is not None]
    if preset is None:
        return "safe" if asked else LEARNED
    if preset not in (LEARNED, *PRESETS):
        raise InputError(f"preset must be one of {', '.join((LEARNED, *PRESETS))}, not {preset!r}")
    if preset == LEARNED and asked:
        raise InputError(
            f"{asked[0]} is for a proof, and the learned preset gives advice on the best arm from "
            "the log alone. Leave out one of the two"
        )
    return preset


def refuse_with_finalists(options: Options, **others: object) -> None:
    given = [name for name, value in others.items() if value is not None]
    given += ["stopping"] * bool(options.stopping) + [options.question] * (
        options.question != "best-arm"
    )
    given += [f"the {options.preset} preset"] * (options.preset != "safe")
    if given:
        raise Declined(
            f"finalists cannot go with {given[0]}: their proof is of the best arm of a shortlist, "
            "by direct comparison and with no features"
        )
