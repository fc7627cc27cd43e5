"""What to try: recipes, value patterns, layouts and profiles."""
