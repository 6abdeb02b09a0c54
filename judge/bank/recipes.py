from judge.bank.recipe.draw import draw_inputs, small_inputs  # moved

__all__ = ["draw_inputs", "small_inputs"]
