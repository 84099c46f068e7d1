"""The words for ship types, shared by the engine and the plugin."""

SHIP_TYPES = {
    "cargo": "Cargo",
    "tanker": "Tanker",
    "passenger": "Passenger",
    "high_speed": "High-speed craft",
    "tug": "Tug or tow",
    "fishing": "Fishing",
    "pleasure": "Pleasure or sailing",
    "pilot": "Pilot",
    "authority": "Rescue, police or military",
    "other": "Other",
    "unknown": "Unknown",
}
"""The values of every `ship_type` field."""
