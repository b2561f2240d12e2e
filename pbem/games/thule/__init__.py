"""The Conquest of Thule: a monthly map campaign whose battles are fought on a real table."""
