"""What ROCK and COLA share: a temporal predictor, covariates, interventions and matching."""
