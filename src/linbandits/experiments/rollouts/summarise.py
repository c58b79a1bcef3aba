from linbandits.reporting.estimates import Tables, curves, formula, stack


def summarise(runs: Tables) -> Tables:
    budgets, lake = runs["budgets"], runs["lake"].query("not myopic")
    ends = budgets[budgets.features & budgets.states.isin(budgets.states.agg(["min", "max"]))]
    most = budgets.query("rollouts == rollouts.max()")
    table = stack(
        curves(ends, "budgets", ends.states.map("{:,} states".format), "rollouts", "loss"),
        curves(most[most.features], "states", "With features", "states", "loss"),
        curves(
            most[~most.features],
            "states",
            "Without, on as many samples",
            "states",
            "loss",
            "control",
        ),
        curves(lake, "lake", "After five iterations", "rollouts", "loss"),
        formula("lake", "The first policy", lake.rollouts, lake.first_loss),
    )
    return {"planning_samples": table}
