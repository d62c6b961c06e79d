"""A batch that guards levels in CI."""
