"""Setting a table up: where the camera goes, and what one practice round shows."""
