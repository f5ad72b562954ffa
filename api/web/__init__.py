"""HTTP: the routes, who may call them, and the sockets they are served on."""
