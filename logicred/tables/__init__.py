"""Tables, how their rows compare, and the blocks and approximations that follow."""
