"""The running product: session, storage, HTTP, pages and command line."""
