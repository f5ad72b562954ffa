"""Pixels in; engine events and questions out."""
