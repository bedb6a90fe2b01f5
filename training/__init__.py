"""Makes the shipped models. No part of a player's install."""
