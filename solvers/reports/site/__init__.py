"""The top of the site, which sums up the batch."""
