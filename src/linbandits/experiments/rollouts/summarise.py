from linbandits.reporting.estimates import Tables, curves, formula, stack


def summarise(runs: Tables) -> Tables:
    budgets, lake = runs["budgets"], runs["lake"]
    table = stack(
        curves(budgets, "budgets", budgets.states.map("{:,} states".format), "rollouts", "loss"),
        curves(lake, "lake", "After five iterations", "rollouts", "loss"),
        formula("lake", "The first policy, always left", lake.rollouts, lake.first_loss),
    )
    return {"planning_samples": table}
