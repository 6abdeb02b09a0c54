"""Grade a class: plan the work, spread it over the cores, and keep it in an output folder."""
