"""Steps are computed in Python and played in the browser, by the modules in web/."""
