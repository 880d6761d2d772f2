"""Pictures that follow a text box key by key, with no run of the page."""
