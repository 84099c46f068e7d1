"""Words, the project and the engine: what every part of the plugin needs."""
