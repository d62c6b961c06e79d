"""The marks that a site keeps, and the scores that follow from them."""
