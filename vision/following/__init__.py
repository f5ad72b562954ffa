"""From looks to events: what lies where, and what must have happened. Nothing here touches a pixel."""
